-- One row per line of JSON from PostgreSQL, whose fields are f1, f2 and so on. A BLOB comes as \x and hex digits.
select
{% for type in types %}
    {% if type == "BLOB" %}unhex(cells.f{{ loop.index }}[3:]){% else %}try_cast(cells.f{{ loop.index }} as {{ type | sql }}){% endif %},
{% endfor %}
from (select from_json(line, '{ {%- for _ in types %}"f{{ loop.index }}": "VARCHAR"{% if not loop.last %}, {% endif %}{% endfor -%} }') as cells from lines)
