-- One row per member, item and future period: its quantiles, and how far it trusts them.
{% import "macros/rows.sql" as rows %}
{% set held_out = trial is defined %}
with own_models as (
    select item, model
    from {{ ("(select item, trial as model from own_fits)" if held_out and own_models else "item_models") | sql }}
    where model is not null
),

partitions as (
    select
        item // 128 as block,
        list({
            'key': [item, t, step],
            'scale': scale,
            'over': item_costs.over_cost,
            'under': item_costs.under_cost,
            'periods': items.periods,
            'factor': factor,
            'rest': rest,
            'recent': recent_quantiles.adjusted,
            'x': {{ rows.features(feature_columns) }}
        }) as examples
    from (from examples where role = {{ ("validation" if held_out else "future") | text }}) as examples
    inner join item_costs using (item)
    inner join items using (item)
{% if not pooled %}
    semi join own_models using (item)
{% endif %}
    inner join (select item, origin, adjusted from recent_quantiles) as recent_quantiles using (item)
    where recent_quantiles.origin = t - step and exists (from {{ ("member_fits where trial" if held_out else "member_models") | sql }})
    group by block
),

summaries as (
{% if stateful and pooled and not held_out %}
    select item, summary from {{ ("stored_settled_items" if rolling else "settled_items") | sql }} semi join period_effects using (item)
{% else %}
    select item, []::double[] as summary from items limit 0
{% endif %}
),

histories as (
    select item // 128 as block, list({'key': [item, t], 'demand': demand, 'factor': factor, 'rest': rest}) as series
    from period_effects
    left join (select item, t, demand from item_levels) using (item, t)
    where item in (select item from recent_quantiles{% if held_out %} where origin < 0{% endif %})
        and (t > {{ -since - frequency.short }} or item not in (select item from summaries))
    group by block
),

model_blocks as (
    select item // 128 as block, list({'key': [item], 'model': model}) as models from own_models group by block
),

summary_blocks as (
    select item // 128 as block, list({'key': [item], 'summary': summary}) as summaries from summaries group by block
),

asked as materialized (
    select ask_members({'examples': examples, 'series': series, 'models': models, 'summaries': summaries}) as result
    from partitions
    inner join histories using (block)
    left join model_blocks using (block)
    left join summary_blocks using (block)
)

select unnest(result.opinions, recursive := true) from asked
