-- One row per item whose own model is kept. The models that are then fitted join this table.
select * exclude (cluster)
from item_models
anti join own_items using (item)
where model is not null
