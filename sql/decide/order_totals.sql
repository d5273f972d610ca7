-- One row: what `csrl run` prints about its orders.
select
    count(*) filter (order_quantity > 0) as items,
    coalesce(sum(order_quantity order by item), 0) as units,
    count(*) filter (status = 'no_stock') as without_stock
from orders
