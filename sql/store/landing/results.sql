-- Adds this run's rows to each declared table.
{% for table in tables %}
insert into csrl_store.{{ table.name | identifier }} by name
select
    {{ run.run_id }} as run_id,
    {% if table.per_item %}stored_items.stored_item as item,{% endif %}
    {% for column in table.columns %}arrived.{{ column.name | identifier }}, {% endfor %}
from {{ located(table.work_table) }} as arrived
{% if table.per_item %}join temp.main.stored_items using (item){% endif %};
{% endfor %}
