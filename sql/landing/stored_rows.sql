-- The current run's rows of one stored table, under this run's item numbers. Items that are new have none.
select
    {% if per_item %}arrived.item,{% endif %}
    {% for name in columns %}stored.{{ name | identifier }}, {% else %}stored.* exclude (item){% endfor %}

from warehouse.csrl_store.{{ table | identifier }} as stored
{% if per_item %}
join warehouse.csrl_store.item_keys as known on known.item = stored.item and known.grain = {{ run.grain | text }}
join item_keys as arrived on arrived.label = known.label
{% endif %}
{% if per_run %}where stored.run_id = {{ run.run_id }}{% endif %}
