-- One row per rule that is compared, item and period: what csrl's orders saved against it.
select rules.policy as rival, item, date, rules.cost - ours.cost as saving
from simulation as ours
inner join simulation as rules using (item, date)
where ours.policy = 'csrl' and rules.policy <> 'csrl'
