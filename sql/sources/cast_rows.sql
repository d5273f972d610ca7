-- One row per row of data, with each column under its alias and in the type of its role.
{% import "sources/text.sql" as text %}
select
{% for cast in casts %}
    {% set cell = text.cell(cast.column.alias) %}
    {% if cast.readings | unique | list | length == 1 %}
    parsed_{{ loop.index }}.readings[{{ cast.readings[0] }}]
    {% elif cast.readings %}
    parsed_{{ loop.index }}.readings[[{{ cast.readings }}][part + 1]]
    {% elif cast.type != "VARCHAR" %}
    {{ cell }}
    {% elif cast.column.role == "key" %}
    case when starts_with({{ cell }}, chr(31)) then {{ cell }}[2:] else {{ cell }} end
    {% else %}
    case when lower({{ text.trimmed(cell) }}) not in ({{ text.listed(words.NULLS) }}) then {{ text.label(cell) }} end
    {% endif %}
    as {{ cast.column.alias | identifier }},
{% endfor %}
{% if timed %}
    clock,
{% endif %}
from source_cells
{% for cast in casts %}
    {% if cast.readings %}
left join {{ text.readings(cast.column.alias) }} as parsed_{{ loop.index }}
    on parsed_{{ loop.index }}.written = {{ text.cell(cast.column.alias) }}
    {% endif %}
{% endfor %}
