-- One row per item and some quantities that a planner might order instead: what would come of each.
select
    item,
    round(order_quantity, 9) as order_quantity,
    round(columns(['expected_overstock_cost', 'expected_shortage_cost', 'stockout_chance']), 6)
from (select unnest(options, recursive := true) from stock_outlooks)
semi join (from orders where status = 'ok') using (item)
