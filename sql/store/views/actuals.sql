-- One row per item of the current run and date.
{% import "store/views/_rows.sql" as rows with context %}
select items.run_id, item, date, demand, capped, promoted, price, revenue, margin
from csrl_store.actuals
join {{ rows.stored("items") }} as items using (item)
