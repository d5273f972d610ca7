-- One row per item: the quantity with the least expected cost against its demand summed over the horizon.
{% import "macros/distribution.sql" as distribution %}
with decided as materialized (
    select
        sums.*,
        whole,
        over_cost * {{ horizon if panel.carries_over else 1 }} as over_in_all,
        under_cost,
        {{ distribution.best_quantity("quantiles", "whole", "over_in_all", "under_cost", model.loss, model) }} as quantity
    from sums
    inner join items using (item)
    where sums.periods = {{ horizon }}
)

select
    item,
    periods,
    quantity,
    expected,
    {{ distribution.expected_cost("quantiles", "whole", "quantity", "over_in_all", "under_cost", model.scoring, model) }}
        as expected_cost
from decided
