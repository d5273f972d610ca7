-- PostgreSQL: the quantity with the least expected cost, found as in macros/search.sql.
{% import "publish/routines/_distribution.sql" as rows with context %}
{% import "macros/cost.sql" as cost %}
{% from "macros/outcomes.sql" import demand %}
{% if shape.loss == "llc" %}
select greatest({{ demand("_given.quantity") }}, 0)
from {{ rows.given((postgres_schema | identifier) ~ ".demand_quantile(quantiles, abs(under_cost) / (abs(over_cost) + abs(under_cost)))" | sql) }}
where {{ rows.refusing("best_quantity") }}
{% else %}
with recursive outcomes as ({{ rows.outcomes() }}),

bounds as (select min(outcome) as low, max(outcome) as high from outcomes),

    {% if shape.loss != "power" or (shape.s >= 1 and shape.t >= 1) %}
halved (halvings, turn) as (
    select 1, (low + high) / 2 from bounds
    union all
    select halvings + 1, turn - (high - low) / 2 ^ (halvings + 1) * sign((
        select sum(chance * {% call rows.portable() %}{{ cost.slope("turn", "outcome", "over_cost", "under_cost", shape.loss, shape) }}{% endcall %})
        from outcomes
    ))
    from halved, bounds
    where halvings < 24
),

candidates as (
    select unnest(case when whole then array[floor(turn), ceil(turn)] else array[turn] end) as tried from halved where halvings = 24
)
    {% else %}
candidates as (
    select outcome as tried from outcomes
    union
    select {{ demand("low + (high - low) * step / 64") }} from {{ rows.given() }}, bounds, generate_series(0, 64) as step
)
    {% endif %}

select greatest(tried, 0)
from candidates
where {{ rows.refusing("best_quantity") }}
order by {{ rows.mean_cost("tried", shape.loss) }}, tried
limit 1
{% endif %}
