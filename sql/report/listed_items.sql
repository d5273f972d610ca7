-- One row per item in the report's list, those that matter most first: by money at stake, or else by expected cost.
with ranked as (
    select
        *,
        row_number() over (order by expected_cost desc nulls last, abs(saving) desc nulls last, label) as by_cost,
        if(stake is null, null, row_number() over (order by stake desc nulls last, label)) as by_stake
    from item_facts
    left join concerns using (item)
)

select * exclude (by_cost, by_stake), row_number() over (order by least(by_cost, by_stake), label) as place
from ranked
qualify place <= {{ most }}
