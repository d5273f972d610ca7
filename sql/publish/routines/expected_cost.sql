-- PostgreSQL: the expected cost of a quantity.
{% import "publish/routines/_distribution.sql" as rows with context %}
{% from "macros/outcomes.sql" import stretch_cost %}
{% if shape.score == "llc" %}
select sum(chance * {{ stretch_cost() }}) from {{ rows.given("quantity") }}, {{ rows.stretches() }}
{% else %}
with outcomes as ({{ rows.outcomes() }})

select {{ rows.mean_cost("quantity", shape.score) }}
{% endif %}
where {{ rows.refusing("expected_cost") }}
