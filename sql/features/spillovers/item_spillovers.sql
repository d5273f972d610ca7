-- One row per item and period: two more regressors for its effects, whose slopes cannot be positive.
-- `dip` comes from its own earlier plans. `rivals` is the mean pressure of its rivals' plans, weighed by what they sell.
{% import "macros/sums.sql" as sums %}
with rivals as not materialized (
    select item, t, rival_group, weight, pressure from plan_pressures inner join rival_groups using (item)
),

totals as (
    select rival_group, t, {{ sums.exact("weight") }} as all_weight, {{ sums.exact("weight * pressure") }} as all_pressure
    from rivals
    group by rival_group, t
),

of_others as (
    select item, t, ((all_pressure - weight * pressure) / (all_weight - weight))::float as rivals
    from rivals
    inner join totals using (rival_group, t)
    where all_weight > weight * (1 + 1e-6) + 1e-6
)

-- The latest periods also keep what price_responses.sql needs.
select item, t, dip, rivals, if(t > -7, push, null) as push, if(t > 0, weight, null) as weight
from plan_pressures
left join of_others using (item, t)
order by item, t
