-- One row per item and number of periods: the quantiles of its demand summed over that many first periods.
{% import "macros/distribution.sql" as distribution %}
with partitions as (
    select correlation, list({'key': [item, t], 'quantiles': quantiles}) as periods
    from distributions
    inner join item_horizons using (item)
    inner join item_correlations using (item)
    group by item // 128, horizon, correlation
),

summed as materialized (
    select sum_periods({'correlation': correlation, 'periods': periods}) as result
    from partitions
)

select item, periods, {{ distribution.mean("quantiles") }} as expected, quantiles
from (
    select item, periods, {{ distribution.shortened("quantiles") }} as quantiles
    from (select unnest(result.sums, recursive := true) from summed)
)
