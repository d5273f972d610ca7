-- One row per item: its own model, and how a trial model that saw nothing after the cut did afterwards.
{% import "macros/rows.sql" as rows %}
with choices as (
    select
        item,
        list({'key': [position], 'rank': rank, 'drawn': role = 'ambiguity'}) as features,
        list_sort(list(position + 1)) as places
    from chosen_features
    where {{ rows.in_batch(batch) }}
    group by item
),

-- Only the chosen features are handed over, padded so that all rows are equally long.
padded as (
    select item, list_resize(coalesce(places, []), coalesce(max(len(places)) over (), 0), 1) as places
    from own_items
    left join choices using (item)
    where {{ rows.in_batch(batch) }}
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
            'x': list_select({{ rows.features(feature_columns) }}, places)
        }) as examples
    from examples
    inner join padded using (item)
    where role != 'future' and {{ rows.in_batch(batch) }}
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
