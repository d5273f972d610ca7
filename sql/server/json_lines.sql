-- One row per row of a function's answer, as JSON that PostgreSQL's json_to_record can read.
select to_json({
    'keys': item_keys,
{% for name, column in layout.results.items() %}
    {% set cell = name | identifier %}
    {{ name | text }}: {% if column.type == "BLOB" %}'\x' || hex({{ cell }})
        {%- elif column.type == "DOUBLE" %}if(isfinite({{ cell }}), {{ cell }}, null){% else %}{{ cell }}{% endif %},
{% endfor %}
})::varchar
from answer
order by {% if "item_key" in layout.results %}item_key, {% endif %}columns(* exclude (item_keys))
