-- One row per line of the order log that is on its way, as the table open_orders has them.
select item, format('{} (order {})', label, order_id) as label, quantity, due, null::date as ordered
from logged_orders
inner join item_keys using (item)
where not received
