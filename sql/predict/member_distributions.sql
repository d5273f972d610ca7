-- One row per item and future period: each member's quantiles in units, and its trust.
-- Trust multiplies a member's weight. It is 1, or 0 where the member has no forecast; only `structural` gives others.
-- `scale` includes `factor`, so multiplying by it puts the effects back.
-- The members are in csrl_duck/members. They get blocks of 128 items: their examples, histories and own models.
{% import "macros/rows.sql" as rows %}
with examples_blocks as (
    select
        item // 128 as block,
        list({
            'key': [item, t],
            'scale': target_scale,
            'factor': factor,
            'other_factor': other_factor,
            'recent': recent_quantiles.adjusted,
            'x': {{ rows.features(features) }}
        }) as examples
    from examples
    inner join recent_quantiles using (item)
    where exists (from member_models)
    group by block
),

history_blocks as (
    select
        item // 128 as block,
        list({'key': [item, t], 'adjusted': adjusted, 'calendar_factor': calendar_factor, 'other_factor': other_factor}) as series
    from period_effects
    semi join examples using (item)
    left join (select item, t, adjusted from item_levels) using (item, t)
    group by block
),

model_blocks as (
    select item // 128 as block, list({'key': [item], 'model': model, 'over': over_cost, 'under': under_cost}) as models
    from item_models
    where model is not null
    group by block
),

asked as materialized (
    select ask_members({'examples': examples, 'series': series, 'models': models}) as result
    from examples_blocks
    inner join history_blocks using (block)
    left join model_blocks using (block)
)

select unnest(result.periods, recursive := true) from asked
