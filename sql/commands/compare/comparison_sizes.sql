-- One row per scored item and feature set: its number of features, which may be 0.
select item, method, count(position) as features
from (select distinct item from comparison_costs)
cross join (select distinct feature_set, method from variants)
left join feature_sets using (item, feature_set)
group by item, method
