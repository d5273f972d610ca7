-- One row per item and attribute that it has: the value as text.
{% for attribute in panel.attributes %}
select item, {{ attribute.name | text }} as attribute, {{ attribute }}::varchar as value
from items
where {{ attribute }} is not null
union all
{% endfor %}
select null::integer as item, null::varchar as attribute, null::varchar as value
where false
