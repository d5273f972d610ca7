-- One row per item to forecast whose rows in the items table disagree.
select facts.label as example, 1 as count
from {{ table | identifier }} as wanted
inner join raw_item_facts as facts using (item)
where wanted.forecast and facts.conflict
