-- One row per shared part of a model, by `name`, and per item, by `label`.
select * from shared_models
union all by name
select label, item_models.* exclude (item) from item_models inner join item_keys using (item)
order by name, label
