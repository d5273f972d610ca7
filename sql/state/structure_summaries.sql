-- One row per item with a state: where the structural model's filters stand, and how they have done.
with blocks as (
    select list({'key': [item, t], 'demand': demand, 'factor': factor, 'rest': period_effects.rest}) as series
    from period_effects
    semi join item_digests using (item)
    inner join item_levels using (item, t)
    where t <= {{ -since }}
    group by item // 128
),

summarised as materialized (
    select summarise_structure({'series': series}) as result from blocks
)

select unnest(result.summaries, recursive := true) from summarised
