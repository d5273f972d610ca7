-- One row per item and period that nobody has planned yet: the quantiles of its demand under its usual mix of plans.
with blocks as (
    select list({'key': [item, t], 'quantiles': quantiles, 'lifts': lifts}) as periods
    from model_distributions
    inner join plan_lifts using (item, t)
    group by item // 64
),

mixed as materialized (
    select mix_plans({'periods': periods}) as result from blocks
)

select unnest(result.periods, recursive := true) from mixed
