-- One row per part of the current run's model.
{% from "store/views/_model.sql" import parts %}
{% if scope == "work" %}
select *, {{ panel.origin }} as csrl_origin from ({{ parts("") }})
{% else %}
select *
from ({{ parts("csrl_store.") }})
cross join (select run_id, origin as csrl_origin from csrl_store.runs where is_current and command = 'run')
{% endif %}
