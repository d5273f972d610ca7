-- One row per time that a supplier is shut. With no name, all are.
{% import "macros/staging.sql" as macros %}
{% if fields %}
select
    nullif(trim({{ macros.key_text(fields.supplier) if "supplier" in fields else "null::varchar" | sql }}), '') as name,
    first_day,
    coalesce({{ fields.get("last_day") }}, first_day) as last_day
from raw_closures
{% else %}
select '' as name, null::date as first_day, null::date as last_day limit 0
{% endif %}
