-- One row per item to buy: a line of its supplier's order.
select
    item,
    supplier,
    item_description,
    orders.order_quantity,
    if(orders.pack_size is null, null, packs) as packs,
    orders.pack_size,
    unit_cost,
    round(orders.order_quantity * unit_cost, 9) as value,
    order_date,
    arrival_date
from orders
inner join order_choices using (item)
where order_choices.packs > 0 and supplied_by is null
