-- One row: a contender's mean linear cost, for its raw quantities or for all of them rounded, whichever is cheaper.
with errors as (
    select *, asked - actual as raw_error, round(asked) - actual as rounded_error
    from answers
    where name = $name
)

select
    least(
        avg(greatest(over_cost * raw_error, -under_cost * raw_error)),
        avg(greatest(over_cost * rounded_error, -under_cost * rounded_error))
    ) as cost,
    count(distinct item) as items,
    count(*) as periods,
    count(*) filter (where by_rule) as by_rule
from errors
