-- One row: what `csrl run` prints about its orders.
select
    count(*) filter (order_quantity > 0 and supplied_by is null) as items,
    coalesce(sum(order_quantity order by item) filter (supplied_by is null), 0) as units,
    coalesce(sum(order_quantity order by item) filter (supplied_by is not null), 0) as transferred,
    coalesce(sum(withheld order by item), 0) as withheld,
    count(*) filter (status = 'no_stock') as without_stock
from orders
