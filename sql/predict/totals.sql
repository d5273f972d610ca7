-- One row per item: the quantity with the least expected cost against its demand summed over the horizon.
{% import "macros/distribution.sql" as distribution %}
{% import "macros/money.sql" as money %}
{% import "macros/sums.sql" as sums %}
with earnings as (
    select
        item,
        {{ sums.exact("revenue") }} as revenue,
        {{ sums.exact("margin") }} as margin,
        min(under_cost) + {{ money.extra_under_cost("period_under_cost", "under_cost", "expected") }} as under_in_all
    from forecasts
    inner join items using (item)
    group by item
),

decided as materialized (
    select
        sums.*,
        whole,
        over_cost * {{ panel.horizon if panel.carries_over else 1 }} as over_in_all,
        earnings.* exclude (item),
        {{ distribution.best_quantity("quantiles", "whole", "over_in_all", "under_in_all", settings.loss, settings) }} as quantity
    from sums
    inner join items using (item)
    left join earnings using (item)
    where sums.periods = {{ panel.horizon }}
)

select
    item,
    periods,
    quantity,
    expected,
    {{ distribution.expected_cost("quantiles", "whole", "quantity", "over_in_all", "under_in_all", settings.scoring, settings) }}
        as expected_cost,
    revenue,
    margin
from decided
