-- A public table straight from the work tables, with the keys under their own names.
{% import "views/_rows.sql" as rows with context %}
select
    {% for key in keys %}item_keys.{{ key }} as {{ key.name | identifier }}, {% endfor %}
    {% for column in table.columns %}
    results.{{ column.name | identifier }}::{{ column.type | sql }} as {{ column.name | identifier }},
    {% endfor %}
from {{ rows.stored(table.name) if table.work_table else rows.derived(table.name) }} as results
{% if keys %}
join item_keys on item_keys.item = results.item
{% endif %}
order by all
