-- One row per row of the places or the kits: a name, and the one that it takes its goods from, if any.
{% import "macros/staging.sql" as macros %}
select
    {{ macros.name_of(macros.key_text(fields.name)) }} as name,
    {{ macros.key_text(fields.name) }} as label,
    nullif({{ macros.name_of(macros.key_text(fields.source)) }}, '') as source,
    trim({{ macros.key_text(fields.source) }}) as source_label,
    {{ fields.get("units", 1) }}::double as units
from {{ table | identifier }}
