-- Drops the results of runs that were repeated or have expired. Their rows in `runs` stay.
update csrl_store.runs set status = {{ status | text }} where run_id in ({{ run_ids }});
{% for table in tables %}
delete from csrl_store.{{ table.name | identifier }} where run_id in ({{ run_ids }});
{% endfor %}
