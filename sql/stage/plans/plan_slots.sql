-- One row per slot, and per key, for which a plan has rows.
{% import "macros/staging.sql" as macros %}
{% set planned = covariates | selectattr("plan", "eq", side) | list %}
with numbers as (
    select
        {% for key in side.keys %}
        {{ key }},
        {% endfor %}
        {% for c in planned %}
        {{ macros.number(c, c.in_plan, c.unplanned_is_zero) }} as {{ c.field }},
        {% endfor %}
        {{ macros.slot(timeline) }} as slot
    from {{ side.table | identifier }}
)

select
    {% for key in side.keys %}
    {{ key }},
    {% endfor %}
    {% for c in planned %}
    {{ macros.combine(c.slot_rule, c.field) }} as {{ c.field }},
    {% endfor %}
    slot
from numbers
group by all
