-- One row per item: its own model, with the costs and features that it was trained on.
-- It is an ensemble. Every learner has the anchor features, and each draws its own few of the ambiguity features.
-- An item with no costs is trained as if both sides cost the same.
{% import "macros/rows.sql" as rows %}
with choices as (
    select
        item,
        list({'key': [position], 'rank': rank, 'drawn': role = 'ambiguity'}) as columns,
        list({'position': position, 'rank': rank::integer, 'score': score, 'role': role} order by rank) as features
    from chosen_features
    group by item
),

partitions as (
    select
        item,
        list({'key': [t, step], 'y': target, 'scale': target_scale, 'capped': capped, 'x': {{ rows.features(features) }}}) as examples
    from examples
    semi join own_items using (item)
    where split = 'train' and draw = 0
    group by item
),

fitted as materialized (
    select
        item,
        coalesce(items.over_cost, 1) as over_cost,
        coalesce(items.under_cost, 1) as under_cost,
        choices.features,
        fit_item({
            'item': item,
            'seed': {{ rows.seed(settings.seed) }},
            'over': coalesce(items.over_cost, 1),
            'under': coalesce(items.under_cost, 1),
            'features': choices.columns,
            'examples': partitions.examples
        }) as result
    from partitions
    inner join items using (item)
    left join choices using (item)
)

select * exclude (result), {{ panel.origin }} as fitted_on, unnest(result) from fitted
