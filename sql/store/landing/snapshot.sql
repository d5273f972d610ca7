-- Copies what the views of schema `csrl` read, and nothing else: no older runs, and none of the user's tables.
update csrl_store.format set kind = 'snapshot';

{% for name in ["runs", "item_keys", "actuals", "live_forecasts", "order_log", "stock_history", "stockouts"] if (name, "run_id") in present or (name, "item") in present %}
insert into csrl_store.{{ name | identifier }} by name from warehouse.csrl_store.{{ name | identifier }};
{% endfor %}

{% for name in ["shared_models", "item_models"] if with_model and ("item_models", "decomposition") in present %}
insert into csrl_store.{{ name | identifier }} by name from warehouse.csrl_store.{{ name | identifier }};
{% endfor %}

{% for table in tables %}
insert into csrl_store.{{ table.name | identifier }} by name
select
    run_id, {% if table.per_item %}item,{% endif %}
    {% for column in table.columns if (table.name, column.name) in present %}{{ column.name | identifier }}, {% endfor %}
from warehouse.csrl_store.{{ table.name | identifier }}
where run_id in (select run_id from csrl_store.runs where is_current)
    {% if table.name in ("forecasts", "explanations") %}or run_id = ({% include "store/views/_previous_run.sql" %}){% endif %};
{% endfor %}
