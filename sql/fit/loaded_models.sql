-- The table item_models, from a model's rows. An item that is not in today's data is left out.
select item, given.* exclude (name, label)
from {{ rows | identifier }} as given
inner join item_keys using (label)
order by item
