-- One row per item and period, for the cheapest setting of each policy that is being tried.
select priced_periods.* replace (name as policy), setting, upstream_setting
from priced_periods
inner join (
    select distinct on (name) policy, name, setting, upstream_setting
    from trial_totals
    where name <> 'service_level'
    order by cost, setting, upstream_setting
) using (policy)
