-- One row per item and unit of measure in the sales: how many of the item's own units it is, if the table of units says.
{% import "macros/staging.sql" as macros %}
{# `Pcs.` is `pc`, and `boxes` is `box`. #}
{% macro stem(unit) %}regexp_replace(lower({{ unit | sql }}), '\(?e?s?\)?\.?$', ''){% endmacro %}
with used as (
    select distinct {{ keys }}, unit from raw_sales where demand <> 0 and regexp_matches(unit, '\pL')
)

select
    used.*,
    {{ stem("used.unit") }} as stem,
{% if side %}
    (
        select min(factor) from raw_units
        where {{ macros.belongs(side, "raw_units", "used") }} and {{ stem("raw_units.unit") }} = {{ stem("used.unit") }}
        having min(factor) = max(factor) and min(factor) > 0
    )
{% else %}
    null::double
{% endif %}
    as factor
from used
