-- Writes the views that users read: `csrl` shows each command's current run, and `csrl_history` all that are kept.
{% import "views/_rows.sql" as rows with context %}
create schema if not exists {{ schema | identifier }};

{% for table, keys in tables %}
{% set view %}{{ schema | identifier }}.{{ table.name | identifier }}{% endset %}
create or replace view {{ view }} as
select
    results.run_id,
    {% for key in keys %}item_keys.{{ key }} as {{ key.name | identifier }}, {% endfor %}
    {% for column in table.columns %}
    results.{{ column.name | identifier }}::{{ column.type | sql }} as {{ column.name | identifier }},
    {% endfor %}
from {{ rows.derived(table.name) if table.view else rows.stored(table.name) }} as results
{% if keys %}
join (
    select item,
        {% for key in keys %}
        try_cast(keys[{{ key.stored_name | text }}] as {{ key.type | sql }}) as {{ key }},
        {% endfor %}
    from csrl_store.item_keys
) as item_keys on item_keys.item = results.item
{% endif %};

comment on view {{ view }} is {{ table.comment | text }};
comment on column {{ view }}.run_id is 'The run that this row is from; see csrl.runs.';
{% for key in keys %}
comment on column {{ view }}.{{ key.name | identifier }} is 'A key of the item, from the sales.';
{% endfor %}
{% for column in table.columns %}
comment on column {{ view }}.{{ column.name | identifier }} is {{ column.comment | text }};
{% endfor %}
{% endfor %}
