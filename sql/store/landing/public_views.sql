-- Writes the views that users read: `csrl` shows each command's current run, and `csrl_history` all that are kept.
{% import "store/views/_rows.sql" as rows with context %}
{% import "store/landing/_public_rows.sql" as public with context %}
create schema if not exists {{ schema | identifier }};

{% for layout in layouts %}
{% set table = layout.table %}
{% set view %}{{ schema | identifier }}.{{ table.name | identifier }}{% endset %}
{% set item_keys %}
(
    select item, label,
        {% for key in layout.keys %}
        try_cast(keys[{{ key.stored_name | text }}] as {{ key.type | sql }}) as {{ key }},
        {% endfor %}
    from csrl_store.item_keys
)
{% endset %}
create or replace view {{ view }} as
{{ public.select(layout, rows.derived(table.name) if table.view else rows.stored(table.name), item_keys) }};

comment on view {{ view }} is {{ table.comment | text }};
comment on column {{ view }}.run_id is 'The run that this row is from; see csrl.runs.';
{% for key in layout.keys %}
comment on column {{ view }}.{{ key.name | identifier }} is 'A key of the item, from the sales.';
{% endfor %}
{% for name, column in layout.results.items() %}
comment on column {{ view }}.{{ name | identifier }} is {{ column.comment | text }};
{% endfor %}
{% for attribute in layout.attributes %}
comment on column {{ view }}.{{ attribute.name | identifier }} is 'An attribute of the item, from the items table.';
{% endfor %}
{% endfor %}
