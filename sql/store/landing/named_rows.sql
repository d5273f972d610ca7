-- A public table straight from the work tables, with the keys under their own names.
{% import "store/views/_rows.sql" as rows with context %}
{% import "store/landing/_public_rows.sql" as public with context %}
{% set table = layout.table %}
{{ public.select(layout, rows.stored(table.name) if table.work_table else rows.derived(table.name), "item_keys" | sql) }}
order by all
