-- One row per detailed item and period of its stock projection.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, round(columns(['arrivals', 'expected_stock', 'expected_waste']), 1), round(stockout_chance, 2) as chance
from {{ rows.stored("stock_projection") }}
inner join detailed_items using (item)
order by place, date
