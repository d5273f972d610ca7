-- One row per member: its weight over all kinds of item, and the evidence for it.
with members as (
    select
        member,
        any_value(default_weight) as default_weight,
        any_value(validation_cost) as validation_cost,
        avg(weight order by kind, reach) as weight,
        member in (select member from member_models group by member having count(state) = 0) as untrained
    from member_weights
    group by member
)

select
    member as model,
    default_weight,
    if(untrained, null, validation_cost) as validation_cost,
    if(untrained, 0, weight / (1 - sum(if(untrained, weight, 0)) over ())) as weight
from members
