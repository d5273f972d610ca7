-- One row per item: its own model. A validation item also has a trial model, which saw nothing after the cut.
{% import "macros/rows.sql" as rows %}
with choices as (
    select item, list({'key': [position], 'rank': rank, 'drawn': role = 'ambiguity'}) as features
    from chosen_features
    group by item
),

partitions as (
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
    where role != 'future' and draw = 0
    group by item
),

fitted as materialized (
    select
        item,
        fit_item({
            'item': item,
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
