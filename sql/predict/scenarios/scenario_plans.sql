-- The rows of item_plans under a scenario. What a group plans depends on all of its items.
select * from item_plans
union all
select * from {{ planned }} anti join scenario_items using (item)
