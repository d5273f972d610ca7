-- For PostgreSQL. One row per row of the source; columns that are not needed keep only their name.
select
{% for name, types in casts %}
    {% if types is none %}null::boolean{% else %}{{ name | identifier }}{% for type in types %}::{{ type | sql }}{% endfor %}{% endif %}
    as {{ name | identifier }}{{ "," | sql if not loop.last else "" | sql }}
{% endfor %}
from (
{{ select | sql }}
) as source
