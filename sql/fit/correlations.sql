-- One row: how alike the errors of neighbouring periods are, which decides how wide the distribution of a total is.
-- It comes from a variance ratio: the squared error of a sum of periods, over the sum of their squared errors.
-- That is 1 + ratio_slope * correlation. csrl_duck/decisions/paths.py gives the slope, for sums as long as the horizon.
{% import "macros/sums.sql" as sums %}
with limits as (
    select
        -- A sum counts if this share of its periods is known.
        0.7 as least_known,
        -- The usual correlation counts for as much as this many sums that do not overlap.
        {{ usual }} as usual_correlation,
        10 as prior_sums,
        -- Any more would leave a period almost no error of its own.
        0.8 as highest
),

following as (
    select item, t, level, count(demand) over summed as n, sum(demand) over summed as total, sum(demand * demand) over summed as squares
    from plain_levels
    where t > {{ -frequency.long - periods }}
    window summed as (partition by item order by t rows between 1 following and {{ periods }} following)
),

ratios as (
    select
        sum(pow(total - n * level, 2) order by t) as of_sums,
        sum(squares - 2 * level * total + n * level * level order by t) as of_periods,
        count(*) / {{ periods }} as sums
    from following
    cross join limits
    where n >= least_known * {{ periods }} and level > 0
    group by item
    -- Demand that never varies has only rounding errors.
    having of_periods > 1e-9 * sum(squares)
),

estimate as (
    select
        coalesce(({{ sums.exact("of_sums / of_periods") }} / count(*) - 1) / {{ ratio_slope }}, 0) as correlation,
        coalesce({{ sums.exact("sums") }}, 0) as sums
    from ratios
)

select round((sums * least(greatest(correlation, 0), highest) + prior_sums * usual_correlation) / (sums + prior_sums), 3)::double as correlation
from estimate
cross join limits
