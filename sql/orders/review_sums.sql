-- One row per item that may lose sales before delivery: the quantiles of its demand in the review period alone.
with partitions as (
    select review, list({'key': [item, t], 'quantiles': quantiles}) as periods
    from distributions
    inner join cycles using (item)
    where may_lose_sales and t > lead_time and t <= lead_time + review
    group by review, item // 128
),

summed as materialized (
    select review, sum_periods({'correlation': correlation, 'periods': periods}) as result
    from partitions
    cross join correlations
)

select item, quantiles as review_quantiles
from (select review, unnest(result.sums, recursive := true) from summed)
where periods = review
