-- One row per item and order, from this run's to the last that is placed within the horizon.
-- A list of goods that are made each day also has the days on which none are.
with series_of_orders as (
    select item, placed, arrival, arrival + review as next_arrival, packs
    from order_terms
    inner join order_choices using (item, policy)
    union all
    select item, placed, arrival, next_arrival, packs from later_orders inner join later_quantities using (item, placed)
)

select
    item,
    start + 1 + series_of_orders.arrival as step,
    ordering.first_day as order_date,
    arriving.first_day as arrival_date,
    ending.date as lasts_until,
    supplier,
    round(packs * order_terms.pack_size, 9) as order_quantity,
    supplied_by,
    if(supplied_by is null, round(order_quantity * stock.unit_cost, 9), null) as value
from series_of_orders
inner join order_terms using (item)
inner join stock using (item)
inner join order_periods as ordering on start + 1 + series_of_orders.placed = ordering.t
inner join order_periods as arriving on start + 1 + series_of_orders.arrival = arriving.t
inner join order_periods as ending on start + next_arrival = ending.t
where packs > 0 or {{ stock.made_daily }}
