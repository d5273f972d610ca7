-- One row: the totals of the cover that has cost least so far.
from policy_totals where policy = 'cover' order by cost, setting, upstream_setting limit 1
