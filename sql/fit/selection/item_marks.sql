-- One row per item and feature: whether the primary selector marks it on the item's own rows, one a period.
-- By default that is Boruta, which marks a feature that a random forest finds more important than shuffled copies.
{% import "macros/rows.sql" as rows %}
with partitions as (
    select item, list({'key': [t], 'y': target, 'x': {{ rows.features(features) }}}) as examples
    from examples
    semi join own_items using (item)
{% if pilot_only %}
    semi join pilot_items using (item)
{% endif %}
    where split = 'train' and draw = 0
    group by item
),

marked as materialized (
    select item, mark_features({'item': item, 'seed': {{ rows.seed(settings.seed) }}, 'examples': examples}) as result
    from partitions
    inner join items using (item)
)

select item, unnest(result.marks, recursive := true) from marked
