{# The SELECT of a public table. `source` holds its rows, and `item_keys` has `item`, `label` and the keys. #}
{% import "store/views/_rows.sql" as rows with context %}
{% macro select(layout, source, item_keys) %}
select
    {% if scope != "work" %}results.run_id,{% endif %}
    {% for key in layout.keys %}item_keys.{{ key }} as {{ key.name | identifier }}, {% endfor %}
    {% for name, column in layout.results.items() %}
    {% if column in layout.table.columns %}
    results.{{ column.name | identifier }}::{{ column.type | sql }} as {{ name | identifier }},
    {% else %}
    item_keys.label as {{ name | identifier }},
    {% endif %}
    {% endfor %}
    {% for attribute in layout.attributes %}
    attributes.{{ attribute }}::{{ attribute.type | sql }} as {{ attribute.name | identifier }},
    {% endfor %}
from {{ source }} as results
{% if layout.keys %}
{% if layout.table.name == "model" %}left {% endif %}join {{ item_keys }} as item_keys on item_keys.item = results.item
{% endif %}
{% if layout.attributes %}
left join (
    select item,
        {% for attribute in layout.attributes %}
        min(case when attribute = {{ attribute.stored_name | text }} then value end) as {{ attribute }},
        {% endfor %}
    from {{ rows.stored("item_attributes") }}
    group by item
) as attributes on attributes.item = results.item
{% endif %}
{% endmacro %}
