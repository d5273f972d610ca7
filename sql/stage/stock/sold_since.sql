-- One row per item and past period that ends after its count: the units that have left its shelf since the count.
-- A place that supplies others is taken to have sent what they have sold, unless the log has its transfers.
{% import "macros/staging.sql" as macros %}
{% import "macros/sums.sql" as sums %}
{% macro share_after_count() %}least(greatest((last_day - counted_on) / (last_day - first_day + 1), 0), 1){% endmacro %}
with sent as (
    select source as item, greatest(least({{ macros.slot(timeline.by_period, "order_date") }}, 0), first_t) as t, quantity as units
    from remembered_orders
    inner join (select item, source from stock where {{ from_log }}) using (item)
    inner join stock_counts as counts on source = counts.item
    where order_date > counts.counted_on and order_date <= {{ timeline.last_day }}
),

earlier as materialized (
    select item as shelf, seller as item, units as per_sale, counted_on, first_t
    from (from stock_counts where first_t <= 0)
    inner join draws using (item)
    where transfers = 0 or item not in (select item from sent)
),

slot_days as (
    select slot, t, last_day, coalesce(lag(last_day) over (order by slot), last_day - {{ timeline.grain.frequency.days }}) + 1 as first_day
    from slots
    where slot <= 0
),

-- Rows that are finer than the periods say which sales of the count's own period came after it.
recorded as (
    select shelf, item, t, {{ sums.exact("demand") }} as units, {{ sums.exact("demand * " ~ share_after_count()) }} as units_after
    from (select item, demand, {{ macros.slot(timeline) }} as slot from raw_sales where demand > 0 and date <= {{ timeline.last_day }})
    inner join earlier using (item)
    inner join slot_days using (slot)
    where t >= first_t
    group by shelf, item, t
),

history as (
    select *, avg(sold) over (partition by shelf, item order by t rows {{ frequency.recent }} preceding) as usual
    from item_sales
    inner join earlier using (item)
    where t >= first_t - {{ frequency.recent }}
),

taken as (
    select
        shelf as item,
        t,
        per_sale * case
            when sold is not null then sold * coalesce(units_after / units, 0)
            -- Where the feed was down, the shelf did not stand still.
            else greatest(units_after, if(closed, 0, usual * {{ share_after_count() }}), 0)
        end as units
    from history
    inner join order_periods using (t)
    left join recorded using (shelf, item, t)
    where t >= first_t
)

select item, t, {{ sums.exact("units") }} as units from (from taken union all from sent) group by item, t
