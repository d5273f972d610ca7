-- One row per item whose order can be priced in the page: other quantities in rising order, and what would come of each.
-- The items to order come first.
{% import "store/views/_rows.sql" as rows with context %}
with chosen as (
    select item, place from listed_items where order_status = 'ok' order by order_quantity > 0 desc, place limit {{ most }}
)

select
    place,
    list(round(order_quantity, 6) order by order_quantity) as quantities,
    list(round(expected_overstock_cost + expected_shortage_cost, 2) order by order_quantity) as costs,
    list(round(stockout_chance, 2) order by order_quantity) as chances
from {{ rows.stored("order_options") }}
inner join chosen using (item)
group by place
order by place
