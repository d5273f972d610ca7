-- Gives each declared table a place for the rows of all runs, and adds the columns that it has gained.
{% for table, columns in missing %}
create table if not exists csrl_store.{{ table.name | identifier }} (
    run_id integer{% if table.per_item %}, item integer{% endif %}
    {% for column in table.columns %}, {{ column.name | identifier }} {{ column.type | sql }}{% endfor %}
);
{% for column in columns %}
alter table csrl_store.{{ table.name | identifier }}
    add column if not exists {{ column.name | identifier }} {{ column.type | sql }};
{% endfor %}
{% endfor %}
