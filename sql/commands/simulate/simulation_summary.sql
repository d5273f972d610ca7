-- One row per policy that is compared: its totals, and for a rule, csrl's saving against it with a 95% interval.
with ours as (
    select cost as our_cost from policy_totals where number = 0
)

select
    policy_totals.* exclude (number, compared, setting),
    if(number = 0, null, cost - our_cost) as saving,
    saving - margin as saving_low,
    saving + margin as saving_high
from policy_totals
cross join ours
left join margins on policy = rival
where compared
order by number
