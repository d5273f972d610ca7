-- The rows of item_plans that belong to the batch.
select *
from item_plans
where item between {{ batch.first }} and {{ batch.last }}
