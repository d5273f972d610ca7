-- Shows the warehouse's store in today's format, without writing to it: what an older version did not store is empty.
create schema memory.csrl_store;
{% for table, is_stored in tables.items() %}
create view memory.csrl_store.{{ table | identifier }} as
from blank.csrl_store.{{ table | identifier }}
{% if is_stored %}union all by name from warehouse.csrl_store.{{ table | identifier }}{% endif %};
{% endfor %}
