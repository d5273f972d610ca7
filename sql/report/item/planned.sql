-- One row per detailed item and planned order.
{% import "store/views/_rows.sql" as rows with context %}
select place, order_date, arrival_date, round(order_quantity, 6) as order_quantity, round(value, 2) as value
from {{ rows.stored("planned_orders") }}
inner join detailed_items using (item)
order by place, order_date
