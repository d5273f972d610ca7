-- One row per item that its place wants from another: a line of a transfer.
select item, supplied_by, item_description, order_quantity, withheld, pack_size, order_date, arrival_date
from orders
where supplied_by is not null and order_quantity + withheld > 0
