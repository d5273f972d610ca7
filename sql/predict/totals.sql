-- One row per item: the quantity with the least expected cost against its demand summed over the horizon.
{% import "macros/distribution.sql" as distribution %}
with decided as materialized (
    select
        sums.*,
        whole,
        over_cost * {{ panel.horizon if panel.carries_over else 1 }} as over_in_all,
        under_cost,
        {{ distribution.best_quantity("quantiles", "whole", "over_in_all", "under_cost", settings.loss, settings) }} as quantity
    from sums
    inner join items using (item)
    where sums.periods = {{ panel.horizon }}
)

select
    item,
    periods,
    quantity,
    expected,
    {{ distribution.expected_cost("quantiles", "whole", "quantity", "over_in_all", "under_cost", settings.scoring, settings) }}
        as expected_cost
from decided
