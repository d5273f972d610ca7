-- One row per policy that is compared, item and period.
select priced_periods.* replace (name as policy)
from priced_periods
inner join replayed_policies using (policy)
where compared
