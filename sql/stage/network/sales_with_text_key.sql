-- One row per row of the sales, with one key as text.
{% import "macros/staging.sql" as macros %}
select * replace ({{ macros.key_text(key) }} as {{ key }}) from raw_sales
