-- A published table, with each column cast to a type that its target knows.
select {% for name, type in types.items() %}{{ name | identifier }}::{{ type | sql }} as {{ name | identifier }}, {% endfor %}
from edition.csrl.{{ table | identifier }}
{% if ordered %}order by all{% endif %}
