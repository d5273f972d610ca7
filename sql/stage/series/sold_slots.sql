-- One row per item and slot for which the sales have rows.
{% import "macros/staging.sql" as macros %}
{% set own = covariates | selectattr("in_sales") | list %}
{% set price = own | selectattr("is_price") | map(attribute="field") | first | default(none) %}
with numbers as not materialized (
    select
        item,
        {{ macros.slot(timeline) }} as slot,
        {% for c in own %}
        {{ macros.number(c, c.in_sales, c.blank_is_zero) }} as {{ c.field }},
        {% endfor %}
        demand,
        {{ "available is false" | sql if config.sales.available else false }} as capped
    from raw_sales
    where
        slot <= {{ timeline.last_slot }}
        and (slot > 0 or date <= {{ timeline.last_day }})
),

-- Most tables have no repeats, and combining is dear.
repeated as (
    select item, slot from numbers group by all having count(*) > 1
)

select *, {% if price %}{{ price }} as paid, {% endif %}1 as rows, coalesce(demand < 0, false)::integer as returns, -least(demand, 0) as returned
from numbers
anti join repeated using (item, slot)

union all by name

select
    item,
    slot,
    {% for c in own %}
    {{ macros.combine(c.rule, c.field) }} as {{ c.field }},
    {% endfor %}
    {% if price %}
    {{ macros.paid(price) }} as paid,
    {% endif %}
    {{ macros.combine("sum", "demand" | sql) }} as demand,
    bool_or(capped) as capped,
    count(*)::integer as rows,
    (count(*) filter (demand < 0))::integer as returns,
    {{ macros.combine("sum", "-least(demand, 0)" | sql) }} as returned
from numbers
semi join repeated using (item, slot)
group by item, slot
