-- One row per feed and recent slot, now and a year before: how large its items' sales were beside their usual ones, in logs.
-- It reads the rows as they came, so nothing that hides a period from the models hides it here. Zeros have no size,
-- so closures and late feeds leave no trace. A feed is all items, or those that share a key or an attribute.
{% import "staging/macros.sql" as macros %}
{% set grain = timeline.grain.frequency %}
{% set last_seen = timeline.closing_slot(timeline.periods.number(previous.origin) - timeline.origin_number) %}
{# Within this factor, a sale is the one that an earlier run saw. #}
{% set alike = 2 %}
{# And within this one it was forecast: the effects of promotions are estimated with caution. #}
{% set forecast_within = 3 %}
with spans as (
    select years_back, years_back * {{ grain.year }} as lag from (values (0), (1)) as years (years_back)
),

sales as materialized (
    select years_back, item, slot + lag as slot, any_value(t) as t, sum(demand) as units
    from (select item, demand, {{ macros.slot(timeline) }} as slot from raw_sales where date <= {{ timeline.last_day }})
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
        actuals.demand between units / {{ alike }} and units * {{ alike }} as seen,
        {% if live %}live.expected >= units / {{ forecast_within }}{% else %}null::boolean{% endif %} as foreseen
    from (select item, t, sum(units) as units from sales where years_back = 0 group by item, t) as totals
    inner join earlier_items using (item)
    inner join calendar using (t)
    left join warehouse.csrl_store.actuals on stored_item = actuals.item and calendar.date = actuals.date
    {% if live %}
    left join warehouse.csrl_store.live_forecasts as live on stored_item = live.item and calendar.date = live.date
    {% endif %}
),

sized as (
    select
        years_back,
        item,
        slot,
        if(years_back = 0, stored.seen is true, slot <= {{ last_seen }}) as is_seen,
        foreseen,
        item_sales.sold is not null as believed,
        ln(units) - avg(ln(units)) filter (is_seen) over (partition by years_back, item) as size
    from sales
    left join stored using (item, t)
    left join item_sales using (item, t)
    {% if verdicts %}
    anti join item_verdicts using (item, t)
    {% endif %}
),

members as (
    select '' as feed, item from sold_items
    {% for feed in feeds %}
    union all
    select {{ macros.feed_name(feed) }}, item from raw_item_facts where {{ feed }} is not null
    {% endfor %}
)

select
    years_back,
    feed,
    slot,
    count(*) as items,
    count_if(is_seen) > count(*) / 2 as seen,
    avg(foreseen::integer) > 0.5 as foreseen,
    count_if(believed) > count(*) / 2 as believed,
    avg(size) as size,
    median(size) - avg(size) as skew,
    stddev(size) as scatter
from sized
inner join members using (item)
where size is not null
group by years_back, feed, slot
