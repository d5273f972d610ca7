-- One row per policy that is compared, item and period.
select * exclude (setting, upstream_setting)
from policy_periods
where policy <> 'cover' or [setting, upstream_setting] = (select [setting, upstream_setting] from best_cover)
