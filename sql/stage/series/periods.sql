-- One row per item and period, as it was sold, with counts of what was assumed. A period of several slots is unknown if over a tenth of them are.
{% import "macros/staging.sql" as macros %}
{% macro count(condition) %}({{ ("count_if" if timeline.summed else "") | sql }}(({{ condition | sql }}) is true))::usmallint{% endmacro %}
{% macro total(value, rule="sum") %}{{ macros.combine(rule, value) if timeline.summed else value }}{% endmacro %}
{% set paid %}coalesce(completed.paid, completed.{{ covariates.price }}){% endset %}
with completed as not materialized (
{% if covariates.known %}
    select carried_slots.* replace (
    {% for c in covariates if c.known %}
        {% set name = c.column | sql %}
        coalesce(regular.{{ name }}, carried_slots.{{ name }}) as {{ name }}{% if not loop.last %},{% endif %}

    {% endfor %}
    )
    from carried_slots
    left join regular_plans as regular using (item, slot)
{% else %}
    from carried_slots
{% endif %}
)

select
    item,
    t,
    {{ total("if(slot <= 0 and rows > 1, rows, 0)" | sql) }}::integer as combined,
    {{ total("if(slot <= 0, returns, 0)" | sql) }}::integer as returns,
    {{ total("returned" | sql) }} as returned,
    {{ count("slot <= 0 and rows = 0 and not closed and not unloaded") }} as gaps,
    {{ count("carried and not closed") }} as carried,
    {{ count("blinded") }} as blinded,
{% if timeline.summed %}
    {{ count("demand is null and not closed") }} as unknown_slots,
    bool_and(closed) as closed,
    {% if covariates.price %}
    {{ macros.paid(paid) }} as paid,
    max(completed.{{ covariates.price }}) as top_price,
    {% endif %}
    if(unknown_slots <= count(*) / 10, {{ total("demand" | sql) }}, null) as demand,
    {% for c in covariates %}
    if({{ c.carried }} or count_if(unloaded) <= count(*) / 10, {{ total(c.field, c.rule) }}, null) as {{ c.field }},
    {% endfor %}
    bool_or(capped and not closed) as capped
from completed
group by item, t
{% else %}
    0::usmallint as unknown_slots,
    closed,
    {% if covariates.price %}
    {{ paid }} as paid,
    {% endif %}
    demand,
    {% for c in covariates %}
    {{ c.field }},
    {% endfor %}
    capped
from completed
{% endif %}
