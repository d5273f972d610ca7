-- One row per feed and recent slot, now and a year before: the mean log ratio of its items' sales to their usual ones.
-- It reads the rows as they came, so nothing that hides a period from the models hides it here. Zeros have no size,
-- so closures and late feeds leave no trace. A feed is all items, or those that share a key or an attribute.
{% import "macros/staging.sql" as macros %}
{% set grain = timeline.grain.frequency %}
{% set last_seen = timeline.closing_slot(timeline.periods.number(run.origin) - timeline.origin_number) %}
with limits as (
    select
        -- Within this factor, a sale is the one that an earlier run saw.
        2 as seen_within,
        -- And within this one it was forecast: the effects of promotions are estimated with caution.
        3 as forecast_within,
        -- A median holds all of its values in memory. So a large catalogue is judged by a random sample of its items,
        -- and each feed also by its steadiest sellers: twice as many as other_sizes.sql asks of a store.
        2000 as sample_size,
        16 as steadiest_items
),

feeds as (
    select '' as feed, item from sold_items
    {% for feed in inputs.feeds %}
    union all
    select {{ macros.feed_name(feed) }}, item from raw_item_facts where {{ feed }} is not null
    {% endfor %}
),

members as materialized (
    select feed, item
    from feeds
    inner join (select item, selling, row_number() over (order by periods = 0, seed, item) as place from items) using (item)
    cross join limits
    qualify place <= sample_size or row_number() over (partition by feed order by selling desc, place asc) <= steadiest_items
),

spans as (
    select years_back, years_back * {{ grain.year }} as lag from (values (0), (1)) as years (years_back)
),

sales as materialized (
    select years_back, item, slot + lag as slot, any_value(t) as t, sum(demand) as units
    from (select item, demand, {{ macros.slot(timeline) }} as slot from raw_sales where date <= {{ timeline.last_day }})
    semi join members using (item)
    inner join slots using (slot)
    -- Feasts move, so the year before runs on a little further.
    inner join spans on slot + lag between {{ last_seen - 2 * grain.medium + 1 }} and years_back * {{ grain.short }}
    group by years_back, item, slot + lag
    having sum(demand) > 0
),

stored as (
    select
        totals.item,
        t,
        actuals.demand between units / seen_within and units * seen_within as seen,
        {% if live %}live.expected >= units / forecast_within{% else %}null::boolean{% endif %} as was_forecast
    from (select item, t, sum(units) as units from sales where years_back = 0 group by item, t) as totals
    cross join limits
    inner join earlier_items using (item)
    inner join calendar using (t)
    left join warehouse.csrl_store.actuals on stored_item = actuals.item and calendar.date = actuals.date
    {% if live %}
    left join warehouse.csrl_store.live_forecasts as live on stored_item = live.item and calendar.date = live.date
    {% endif %}
),

ratios as (
    select
        years_back,
        item,
        slot,
        if(years_back = 0, stored.seen is true, slot <= {{ last_seen }}) as is_seen,
        was_forecast,
        item_sales.sold is not null as is_known,
        ln(units) - avg(ln(units)) filter (is_seen) over (partition by years_back, item) as log_ratio
    from sales
    left join stored using (item, t)
    left join item_sales using (item, t)
    {% if inputs.verdicts %}
    anti join item_verdicts using (item, t)
    {% endif %}
)

select
    years_back,
    feed,
    slot,
    count(*) as items,
    count_if(is_seen) > count(*) / 2 as was_seen,
    avg(was_forecast::integer) > 0.5 as was_forecast,
    count_if(is_known) > count(*) / 2 as is_known,
    avg(log_ratio) as mean,
    median(log_ratio) as median,
    stddev(log_ratio) as stddev
from ratios
inner join members using (item)
where log_ratio is not null
group by years_back, feed, slot
