-- One row per example: the blend's quantiles, and for a held-out one each model's own cost-minimising point.
{% import "macros/rows.sql" as rows %}
with partitions as (
    select
        list({
            'key': [item, t, step],
            'scale': scale,
            'over': over_cost,
            'under': under_cost,
            'own_point': points.point,
            'recent': recent_quantiles.quantiles,
            'shares': [{% for name in blended %}item_shares.{{ name | identifier }}, {% endfor %}],
            'x': {{ rows.features(feature_columns) }}
        }) as examples
    from (from examples where role = {{ role | text }} and {{ rows.in_batch(batch) }}) as examples
    inner join item_costs using (item)
    inner join item_shares using (item)
    left join {{ points | identifier }} as points using (item, t, step)
    inner join (select item, origin, quantiles from recent_quantiles where {{ rows.in_batch(batch) }}) as recent_quantiles using (item)
    where recent_quantiles.origin = t - step and {{ fitted }}
    group by item // 128
),

blended as materialized (
    select blend_models({'examples': examples}) as result from partitions
)

select unnest(result.forecasts, recursive := true) from blended
