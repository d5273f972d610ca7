-- One row per policy and item: what happened to its shelf and its customers in this period.
select *, {{ period }} as period
from (select policy, unnest(shelves, recursive := true) from period_ends)
full join (select policy, unnest(sellers, recursive := true) from period_ends) using (policy, item)
