-- One row per part of the stored model.
{% from "store/views/_model.sql" import parts %}
select * exclude (item) from ({{ parts("warehouse.csrl_store.") }})
