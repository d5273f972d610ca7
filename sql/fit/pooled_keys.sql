-- One row per example that the pooled models train on: a bounded sample that favours recent periods and larger items.
{% import "macros/windows.sql" as w %}
{# A budget of time. #}
{% set size = 64000 %}
with limits as (
    select
        (select median(scale) from item_levels where t = 0) as median_scale,
        -- No item weighs more than this many median ones. Among few items, one giant would decide for the others.
        (select least(greatest(count(*) / 10, 1), 10) from items where periods > 0) as most_weight
),

-- Weighing by scale keeps the loss in units.
weighted as (
    select
        k.item,
        k.t,
        k.step,
        least(greatest(now.scale * calendar_factor * market_factor / median_scale, 1 / most_weight), most_weight)
        * pow(0.5, -k.t / {{ frequency.half_life }}) as weight,
        -- The offset gives each draw other random numbers than those that chose the steps.
        {{ w.uniform("seed", "k.t + 10000 * (1 + draw)", settings.seed) }} as luck
    from training_keys as k
    inner join item_levels as now on k.item = now.item and k.t - k.step = now.t
    inner join period_effects as effect on k.item = effect.item and k.t = effect.t
    inner join items on k.item = items.item
    cross join limits
    where now.scale is not null
),

-- Priority sampling (Duffield, Lund and Thorup, 2007): a row that is kept stands for the lighter ones that were not.
kept as (
    select item, t, step, weight, weight / (luck + 1e-9) as priority
    from weighted
    order by priority desc, item asc, t asc, step asc
    limit {{ size }}
)

select item, t, step, greatest(weight, (select if(count(*) = {{ size }}, min(priority), 0) from kept)) as weight
from kept
