-- One row: the counts on the report's first screen, over all items, listed or not.
select
    count(*) as items,
    count(stake) as concerns,
    count(order_status) > 0 as has_orders,
    count(*) filter (order_quantity > 0) as items_to_order,
    coalesce(sum(order_quantity order by item) filter (supplied_by is null), 0) as units_to_order,
    sum(order_quantity order by item) filter (supplied_by is not null) as units_to_transfer,
    sum(value order by item) as order_value,
    count(*) filter (order_quantity > 0 and value is null and supplied_by is null) as without_value,
    count(*) filter (reason = 'runs_out') as running_out,
    count(*) filter (order_status = 'no_stock') as without_stock,
    coalesce(sum(anomalies), 0)::bigint as anomalies,
    sum(expected order by item) as expected,
    sum(quantity order by item) as quantity
from item_facts
left join concerns using (item)
