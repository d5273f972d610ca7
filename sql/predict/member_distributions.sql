-- One row per item and future period: each member's quantiles in units, and its trust.
-- Trust is 1, or 0 where the member has no forecast.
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
    group by block
),

history_blocks as (
    select
        item // 128 as block,
        list({
            'key': [item, t],
            'demand': demand,
            'plain_demand': plain_demand,
            'group_demand': group_demand,
            'capped': capped,
            'by_chance': by_chance,
            'plans': plans,
            'effects': effects,
            'market_factor': market_factor
        }) as series
    from item_histories
    group by block
),

model_blocks as (
    select item // 128 as block, list({'key': [item], 'model': model, 'over': over_cost, 'under': under_cost}) as models
    from item_models
    where model is not null
    group by block
),

asked as materialized (
    select ask_members({'examples': examples, 'models': models, 'series': series}) as result
    from examples_blocks
    inner join history_blocks using (block)
    left join model_blocks using (block)
)

select unnest(result.periods, recursive := true) from asked
