-- One row per item: its own model, and how a trial model that saw nothing after the cut did afterwards.
{% import "macros/rows.sql" as rows %}
with partitions as (
    select
        item,
        list({
            'key': [t, step],
            'held_out': role = 'validation',
            'y': target,
            'scale': scale,
            'capped': capped,
            'x': {{ rows.features(feature_columns) }}
        }) as examples
    from examples
    semi join own_items using (item)
    where role != 'future' and {{ rows.in_batch(batch) }}
    group by item
),

choices as (
    select item, list({'key': [rank], 'position': position, 'drawn': role = 'ambiguity'}) as features
    from chosen_features
    where {{ rows.in_batch(batch) }}
    group by item
),

fitted as materialized (
    select
        item,
        fit_item({
            'seed': {{ rows.seed(model.seed) }},
            'over': item_costs.over_cost,
            'under': item_costs.under_cost,
            'features': choices.features,
            'examples': partitions.examples
        }) as result
    from partitions
    inner join items using (item)
    inner join item_costs using (item)
    left join choices using (item)
)

select item, unnest(result) from fitted
