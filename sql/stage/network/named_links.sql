-- One row per row of the places or the kits: a name, and the one that it takes its goods from, if any.
{% import "macros/staging.sql" as macros %}
{% set name_of = macros.name_of if table == "raw_places" else macros.product_name %}
select
    {{ name_of(macros.key_text(fields.name)) }} as name,
    {{ macros.key_text(fields.name) }} as label,
    nullif({{ name_of(macros.key_text(fields.source)) }}, '') as source,
    trim({{ macros.key_text(fields.source) }}) as source_label,
    {{ fields.get("units", 1) }}::double as units
from {{ table | identifier }}
