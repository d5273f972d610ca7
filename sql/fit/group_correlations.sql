-- One row per grouping: the mean correlation between the recent errors of two items in one of its groups.
-- An error is demand less the level half a horizon earlier.
{% import "macros/sums.sql" as sums %}
with limits as (
    select
        -- Standardised errors are winsorised here.
        4 as largest_score,
        -- Few periods may miss the shocks that all items share, so the usual correlation counts for some periods.
        {{ usual }} as usual_correlation,
        2 as prior_periods
),

errors as materialized (
    select item, t, demand - lag(level, {{ (features.horizon + 1) // 2 }}) over history as error
    from plain_levels
    where t > {{ -frequency.long - features.horizon }}
    window history as (partition by item order by t)
    qualify t > {{ -frequency.long }} and error is not null
),

deviations as materialized (
    select item, sqrt(avg(error * error order by t)) as deviation from errors group by item having deviation > 0
),

scores as materialized (
    select
        item,
        t,
        least(greatest(error / deviation, -largest_score), largest_score) as score,
        -- Large items decide a sum, but no one item may decide the estimate.
        least(deviation / (select quantile_disc(deviation, 0.9) from deviations), 1) as weight
    from errors
    inner join deviations using (item)
    cross join limits
),

-- A sum over all pairs is the square of the sum, less the sum of the squares.
pairs as (
    select
        grouping,
        t,
        pow({{ sums.exact("weight * score") }}, 2) - {{ sums.exact("pow(weight * score, 2)") }} as products,
        pow({{ sums.exact("weight") }}, 2) - {{ sums.exact("weight * weight") }} as weights
    from scores
    inner join group_members using (item)
    group by grouping, group_name, t
    having count(*) > 1
),

estimates as (
    select
        grouping,
        count(distinct t) as periods,
        coalesce({{ sums.exact("products") }} / nullif({{ sums.exact("weights") }}, 0), 0) as correlation
    from pairs
    group by grouping
)

select
    grouping,
    least(greatest((prior_periods * usual_correlation + periods * correlation) / (prior_periods + periods), 0.005), 0.95) as correlation
from estimates
cross join limits
