-- One row per policy and setting: a point on the curve of stock against service. Of the search for a cover, only its end counts.
select policy, setting, upstream_setting, cost, fill_rate, mean_stock, waste
from (from first_totals union from best_cover)
order by policy, setting, upstream_setting
