-- One row per row of the sales, with the item's number in place of its keys.
-- They are stored by item, so that a batch of items reads only its own part.
select item_keys.item, raw_sales.* exclude ({{ keys }})
from raw_sales
inner join item_keys using ({{ keys }})
order by item_keys.item
