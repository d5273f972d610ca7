-- One row per item with a stock figure: the periods in which this order and the next are placed and arrive.
-- An order is placed on one of the supplier's order days, and arrives on a delivery day on which the shop is open.
{% from "macros/ordering.sql" import every_day %}
{% macro weekdays(column) %}{{ column | sql if frequency.daily else every_day }}{% endmacro %}
with counted as (
    select
        item,
        start,
        first_share,
        lead_time::integer as lead_time,
        review::integer as review,
        {{ weekdays("order_days") }} as order_days,
        {{ weekdays("delivery_days") }} as delivery_days
    from stock_counts
    inner join stock using (item)
),

periods as (
    select t, 1 << (isodow(date) - 1) as weekday, closed from order_periods where t > 0
),

-- For each set of weekdays, the first period from each period on that suits an order, and a delivery.
firsts as materialized (
    select
        days,
        list(ordering order by t) as ordering,
        list(delivering order by t) as delivering
    from (
        select
            days,
            t,
            min(t) filter (days & weekday > 0) over later as ordering,
            min(t) filter (days & weekday > 0 and not closed) over later as delivering
        from (select distinct unnest([order_days, delivery_days]) as days from counted)
        cross join periods
        window later as (partition by days order by t desc)
    )
    group by days
),

timed as (
    select
        terms.*,
        for_orders.ordering[start + 1] as placed,
        for_deliveries.delivering[placed + lead_time] as arrival,
        -- The next order is the first that would not come with this one.
        for_orders.ordering[greatest(placed + review, arrival - lead_time + 1)] as next_placed,
        for_deliveries.delivering[next_placed + lead_time] as next_arrival
    from (select distinct * exclude (item, first_share) from counted) as terms
    inner join firsts as for_orders on order_days = for_orders.days
    inner join firsts as for_deliveries on delivery_days = for_deliveries.days
)

select item, start, first_share, placed, arrival, next_placed, next_arrival
from counted
inner join timed using (start, lead_time, review, order_days, delivery_days)
