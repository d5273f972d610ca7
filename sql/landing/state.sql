-- Stores the running state of the items that this run recomputed. A run that settled afresh replaces all of it.
{% for name in tables %}
    {% set arrived %}
select arrived.* replace (stored_items.stored_item as item)
from memory.main.{{ name | identifier }} as arrived
join temp.main.stored_items using (item)
    {% endset %}
    {% if name not in present %}
drop table if exists csrl_store.{{ name | identifier }};
    {% elif settling %}
create or replace table csrl_store.{{ name | identifier }} as
{{ arrived }};
    {% else %}
delete from csrl_store.{{ name | identifier }}
where item in (select stored_item from temp.main.stored_items semi join memory.main.settled_items using (item));

insert into csrl_store.{{ name | identifier }} by name
{{ arrived }};
    {% endif %}
{% endfor %}
