-- One row per timing and period: in which periods the first order from then on, and the next, are placed and arrive.
-- An order is placed on one of the supplier's order days, and arrives on a delivery day on which the shop is open.
-- Neither happens while the supplier is shut. Nor are a shop's own goods made while it is closed.
with timings as (
    from item_timings where item = timing
),

periods as (
    select t, 1 << (isodow(date) - 1) as weekday, closed from order_periods where t > 0
),

-- For each set of weekdays and closures, the first period from each period on that suits an order, and a delivery.
firsts as materialized (
    select
        days,
        shut,
        list(ordering order by t) as ordering,
        list(delivering order by t) as delivering
    from (
        select
            days,
            shut,
            t,
            min(t) filter (suits and not (closed and {{ stock.made_daily }})) over later as ordering,
            min(t) filter (suits and not closed) over later as delivering
        from (
            select *, days & weekday > 0 and not list_contains(shut, t) as suits
            from (select distinct unnest([order_days, delivery_days]) as days, shut from timings)
            cross join periods
        )
        window later as (partition by days, shut order by t desc)
    )
    group by days, shut
)

select
    timing,
    t,
    for_orders.ordering[t] as placed,
    for_deliveries.delivering[placed + lead_time] as arrival,
    -- The next order is the first that would not come with this one.
    for_orders.ordering[greatest(placed + review, arrival - lead_time + 1)] as next_placed,
    for_deliveries.delivering[next_placed + lead_time] as next_arrival
from timings
inner join firsts as for_orders on order_days = for_orders.days and timings.shut = for_orders.shut
inner join firsts as for_deliveries on delivery_days = for_deliveries.days and timings.shut = for_deliveries.shut
-- The stock may have been counted as late as `medium`.
cross join (select t from periods where t <= {{ [timeline.horizon, frequency.medium] | max + 1 }})
