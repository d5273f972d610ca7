-- One row per line of the order log that was placed before this run's order, and was not due when the stock was counted.
-- A line for the date of this run's order is left out, as that order would replace it.
-- `received` says that it has come early: the count has risen since its issue, by just what it and those before it bring.
{% import "macros/sums.sql" as sums %}
with limits as (
    -- Counts drift, so this share of the line may be unaccounted for.
    select 0.1 as slack
),

earlier as materialized (
    select
        item,
        order_id,
        quantity,
        due,
        lines.counted_on as counted_then,
        counts.counted_on as counted_now,
        stock.on_hand - lines.on_hand as rise,
        if(received_on < counted_now, received_on, due) as shelved_on
    from remembered_orders as lines
    inner join stock using (item)
    inner join stock_counts as counts using (item)
    inner join schedule using (item)
    inner join order_periods on placed = t
    where order_date < first_day
),

risen as materialized (
    from earlier where shelved_on > counted_now and counted_then < counted_now and rise > 0
),

sold as (
    select item, order_id, {{ sums.exact("sold") }} as units
    from risen
    inner join (select item, sold, last_day from item_sales inner join order_periods using (t)) using (item)
    where last_day > counted_then and last_day <= counted_now
    group by item, order_id
),

brought as (
    select risen.item, risen.order_id, {{ sums.exact("others.quantity") }} as units
    from risen
    inner join earlier as others using (item)
    where others.shelved_on > risen.counted_then and (others.due, others.order_id) <= (risen.due, risen.order_id)
    group by all
)

select
    item,
    order_id,
    quantity,
    due,
    counted_now as counted_on,
    (abs(rise + coalesce(sold.units, 0) - brought.units) <= slack * quantity) is true as received
from earlier
cross join limits
left join sold using (item, order_id)
left join brought using (item, order_id)
where shelved_on > counted_now
