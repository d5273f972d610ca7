-- One row per example that the pooled models train on: a bounded sample that favours recent rows and larger items.
{% import "macros/rows.sql" as rows %}
{% import "macros/windows.sql" as w %}
{% set most = 64000 %}
{% set weight_cap %}{% include "members/_weight_cap.sql" %}{% endset %}
with candidates as (
    select item, t, step, draw, scale, seed
    from examples
    inner join items using (item)
    where role = 'train'
),

-- Weighing by scale keeps the loss in units. The cap stops a few giants from deciding everything.
weighted as (
    select
        item,
        t,
        step,
        {{ w.uniform("seed", "t + 10000 * (1 + draw)", model.seed) }} as luck,
        least(greatest(scale / (select median(scale) from item_levels where t = 0), 1 / {{ weight_cap }}), {{ weight_cap }})
        * pow(0.5, -t / {{ frequency.half_life }}) as weight
    from candidates
),

-- Priority sampling: a row that is kept stands for the lighter ones that were not.
kept as (
    select item, t, step, weight, weight / (luck + 1e-9) as priority
    from weighted
    order by priority desc, item asc, t asc, step asc
    limit {{ most }}
)

select
    [item, t, step] as key,
    greatest(weight, (select if(count(*) = {{ most }}, min(priority), 0) from kept)) as weight,
    target as y,
    capped,
    t > {{ cut }}{% for origin in season_origins %} or t - {{ origin }} between 1 and {{ panel.horizon }}{% endfor %} as held_out,
    {{ rows.features(feature_columns) }} as x
from examples
inner join kept using (item, t, step)
where role = 'train'
