-- One row per detailed item and cause of the change in its order, the largest first.
{% import "store/views/_rows.sql" as rows with context %}
select place, cause, round(units, 2) as units, round(previous_quantity, 6) as previous_quantity
from {{ rows.stored("order_changes") }}
inner join detailed_items using (item)
order by place, abs(units) desc, cause
