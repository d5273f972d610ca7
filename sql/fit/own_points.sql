-- One row per item and future period: its own model's cost-minimising forecast, as a multiple of the scale.
{% import "macros/rows.sql" as rows %}
with partitions as (
    select item, list({'key': [t, step], 'scale': scale, 'x': {{ rows.features(feature_columns) }}}) as examples
    from examples
    where role = 'future' and {{ rows.in_batch(batch) }}
    group by item
),

predicted as materialized (
    select
        item,
        predict_item({'model': model, 'over': over_cost, 'under': under_cost, 'examples': examples}) as result
    from partitions
    inner join item_models using (item)
    inner join item_costs using (item)
    where model is not null and {{ rows.in_batch(batch, "item_models.item") }}
)

select item, 'future' as role, result.spread, result.errors, unnest(result.points, recursive := true)
from predicted
