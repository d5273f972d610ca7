-- One row per item and attribute.
{% import "macros/staging.sql" as macros %}
select
    item,
    unnest([{{ panel.attributes | map(attribute="name") | map("text") | list }}]::varchar[]) as attribute,
    unnest([{% for field in panel.attributes %}{{ macros.key_text(field) }}, {% endfor %}]::varchar[]) as value,
    unnest(range(1, {{ panel.attributes | length + 1 }}))::integer as position,
    unnest([{{ panel.attributes | map(attribute="type") | map("text") | list }}]::varchar[]) as type
from items
