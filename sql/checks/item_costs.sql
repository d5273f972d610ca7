-- One row per item to forecast, with how its costs came about.
select costs.status as kind, item_keys.label as example, 1 as count
from {{ table | identifier }} as wanted
inner join item_keys using (item)
inner join raw_item_costs as costs using (item)
where wanted.forecast
