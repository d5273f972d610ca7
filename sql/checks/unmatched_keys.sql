-- One row per key of a side table that belongs to no item of this origin.
{% import "macros/staging.sql" as macros %}
{% set dated = side.fields | selectattr("column", "eq", "date") | list %}
with staged as (
    from raw_item_facts semi join items using (item)
)

select coalesce(unusable_key, {{ macros.label(side.keys) }}) as example, count(*) as count
from {{ side.table | identifier }} as side
anti join staged on {{ macros.belongs(side, "side", "staged") }}
{% if dated %}
where date <= {{ timeline.last_day }}
{% endif %}
group by all
