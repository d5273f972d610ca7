-- One row per item of a batch that has costs: the order with the least expected cost that packs and minimum allow.
{% import "macros/distribution.sql" as distribution %}
{% set convex = model.loss != "power" or (model.s >= 1 and model.t >= 1) %}
with ideals as materialized (
    select
        *,
        {{ distribution.best_quantity("required", "whole", "over_cost", "under_cost", model.loss, model) }} as ideal_stock,
        greatest(ceil(minimum / pack_size - 1e-9), 1) as fewest_packs
    from requirements
    where over_cost is not null
),

-- A convex cost is least at an allowed order next to the ideal one. Any other may dip beside each quantile.
candidates as (
    select
        *,
        unnest(list_distinct([0] || flatten(list_transform(
            [ideal_stock]{{ "" | sql if convex else " || required" | sql }},
            lambda stock: [
                greatest(floor((stock - available) / pack_size), fewest_packs),
                greatest(ceil((stock - available) / pack_size), fewest_packs)
            ]
        )))) as packs
    from ideals
),

priced as (
    select
        item,
        greatest(ideal_stock - available, 0) as ideal_quantity,
        round(packs * pack_size, 9) as order_quantity,
        {{ distribution.expected_cost(
            "required", "whole", "available + packs * pack_size", "over_cost", "under_cost", model.loss, model
        ) }} as cost
    from candidates
)

select item, ideal_quantity, order_quantity
from priced
-- Of orders that cost the same but for rounding error, the smallest wins.
qualify row_number() over (partition by item order by cost::float, order_quantity) = 1
