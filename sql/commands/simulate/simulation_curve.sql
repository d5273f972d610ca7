-- One row per policy and setting: a point on the curve of stock against service.
select policy, setting, cost, fill_rate, mean_stock, waste
from policy_totals
order by policy, setting
