-- One row per item and feature set, for one `cell` of the grid of learners and losses: the average cost of a training and of a test period.
-- An item whose models failed has one row, with the failure.
{% import "macros/cost.sql" as cost %}
{% import "macros/rows.sql" as rows %}
with usable as (
    -- A period is scored once, and not if stock ran out in it.
    select *, draw = 0 and not capped as scored
    from examples
    semi join compared_items using (item)
    where split in ('train', 'test')
),

partitions as (
    select
        item,
        list({
            'key': [t, step, draw],
            'training': split = 'train',
            'scored': scored,
            'y': target,
            'scale': target_scale,
            'capped': capped,
            'x': {{ rows.features(features, "usable") }}
        }) as examples
    from usable
    group by item
),

choices as (
    select
        item,
        list({'key': [feature_set, rank], 'feature_set': feature_set, 'position': position, 'drawn': role = 'ambiguity'}) as features
    from feature_sets
    group by item
),

tried as materialized (
    select
        item,
        try_feature_sets({
            'seed': {{ rows.seed(settings.seed) }},
            'over': over_cost,
            'under': under_cost,
            'features': choices.features,
            'examples': partitions.examples
        }) as result
    from partitions
    inner join items using (item)
    left join choices using (item)
),

charged as (
    select
        item,
        feature_set,
        t,
        t <= cut as training,
        {{ cost.overstock("point", "sold", "over_cost", settings.scoring, settings) }}
        + {{ cost.shortage("point", "sold", "under_cost", settings.scoring, settings) }} as cost
    from (select item, unnest(result.points, recursive := true) from tried)
    inner join item_sales using (item, t)
    inner join items using (item)
    inner join compared_items using (item)
)

select
    {{ cell }} as cell,
    item,
    feature_set,
    count(*) filter (where training) as train_periods,
    count(*) filter (where not training) as test_periods,
    avg(cost order by t) filter (where training) as train_cost,
    avg(cost order by t) filter (where not training) as test_cost
from charged
group by item, feature_set
union all by name
select {{ cell }} as cell, item, result.failure from tried where result.failure is not null
