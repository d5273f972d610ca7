-- One row per model: its default weight, moved towards the mix that would have cost least on the held-out periods.
{% import "macros/cost.sql" as cost %}
{% import "macros/windows.sql" as w %}
{% macro charge(quantity) -%}
    (
        {{ cost.overstock(quantity, "actual", "over_cost", model.loss, model) }}
        + {{ cost.shortage(quantity, "actual", "under_cost", model.loss, model) }}
    )
{%- endmacro %}
with outcomes as (
    select item, t, points, target * scale as actual, over_cost, under_cost, scale
    from trial_distributions
    inner join (select item, t, step, target, scale from examples where role = 'validation' and not capped) using (item, t, step)
    inner join item_costs using (item)
),

sizes as (
    select *, {{ charge("actual + scale") }} as size from outcomes
),

-- As in training, a few giants do not decide for everyone.
weighted as (
    select *, 1 / greatest(size, {{ weight_cap }} * (select median(size) from sizes)) as weight from sizes
),

mixes as (
    select [a.range / 10, b.range / 10, c.range / 10, (10 - a.range - b.range - c.range) / 10] as mix
    from range(11) as a, range(11) as b, range({{ 11 if own_models else 1 }}) as c
    where a.range + b.range + c.range <= 10
),

mix_costs as (
    select
        mix,
        {{ w.exact_sum("weight * " ~ charge("quantity")) }} as weighted_cost,
        {{ w.exact_sum(charge("quantity") ~ " / (select median(size) from sizes)") }}
        * (select median(size) from sizes) / count(*) as mean_cost
    from (select *, list_dot_product(mix, points) as quantity from mixes cross join weighted)
    group by mix
),

best as (
    -- Held-out periods are few and alike, so even a great many rows decide only part of the weight.
    select mix, (select {{ trust }} * count(distinct (item, t)) / (count(distinct (item, t)) + 500) from outcomes) as trust
    from mix_costs
    order by weighted_cost, mix
    limit 1
),

models as (
    select model, list_position([{{ blended | map("text") | list }}], model) as place, weight as default_weight
    from default_weights
    where weight > 0
)

select
    model,
    default_weight,
    (select max(mean_cost) from mix_costs where mix[place] = 1) as validation_cost,
    coalesce((1 - trust) * default_weight + trust * mix[place], default_weight) as weight
from models
left join best on true
