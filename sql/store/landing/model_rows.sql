-- One row per shared part of the stored model, by `name`, and per item, by `label`.
select * from warehouse.csrl_store.shared_models
union all by name
select label, item_models.* exclude (item)
from warehouse.csrl_store.item_models
join warehouse.csrl_store.item_keys using (item)
