-- One row: the counts on the report's first screen, over all items, listed or not.
select
    count(*) as items,
    count(stake) as concerns,
    count(order_status) > 0 as has_orders,
    count(*) filter (order_quantity > 0) as items_to_order,
    coalesce(sum(order_quantity order by item), 0) as units_to_order,
    count(*) filter (early_stockout_chance >= 0.5) as running_out,
    count(*) filter (order_status = 'no_stock') as without_stock,
    sum(expected order by item) as expected,
    sum(quantity order by item) as quantity
from item_facts
left join concerns using (item)
