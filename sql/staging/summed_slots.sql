-- One row per item of a batch and period, with demand net of returns. A period of several slots is unknown if more
{% import "staging/macros.sql" as macros %}
-- than a tenth of them are.
select
    item,
    t,
    count(*) filter (unknown) as unknown_slots,
    bool_and(closed) as closed,
    if(count(*) filter (unknown) <= count(*) / 10, {{ macros.combine("sum", "demand" | sql) }}, null) as demand,
    {% for c in covariates %}
    {% if c.carried %}
    {{ macros.combine(c.rule, c.field) }} as {{ c.field }},
    {% else %}
    if(count(*) filter (unloaded) <= count(*) / 10, {{ macros.combine("sum", c.field) }}, null) as {{ c.field }},
    {% endif %}
    {% endfor %}
    bool_or(capped and not closed) as capped
from (select *, demand is null and not closed as unknown from filled_slots)
group by item, t
