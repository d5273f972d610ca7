-- One row per policy that is compared: its totals, and for a rule, csrl's saving against it with a 95% interval.
select
    compared.*,
    if(policy = 'csrl', null, cost - our_cost) as saving,
    saving - margin as saving_low,
    saving + margin as saving_high
from (from policy_totals where policy in ('csrl', 'own') union all from best_cover) as compared
cross join (select cost as our_cost from policy_totals where policy = 'csrl')
left join margins on policy = rival
order by policy <> 'csrl', policy
