-- Fills the tables of blank.sql, for the items that have been read. To the template, `run` is the previous one.
-- An item keeps its orders and counts when the frequency changes, so it is matched by its keys' names and its label.
create or replace temp table recalled_items as
select stored.item as stored_item, item_keys.item, stored.grain ->> 0 as frequency
from warehouse.csrl_store.item_keys as stored
join item_keys using (label)
where (stored.grain ->> '$[*]')[2:] = [{{ key_names | map("lower") | map("text") | list }}];

{% macro recalled(table) -%}
    (select recalled_items.*, stored.* exclude (item) from warehouse.csrl_store.{{ table | sql }} as stored join recalled_items on stored.item = stored_item)
{%- endmacro %}
insert into remembered_orders by name
select item, order_id, issued_quantity as quantity, order_date, arrival_date as due, received_on, counted_on, on_hand, on_order
from {{ recalled("order_log") }}
-- A count may be old, and what has arrived since adds to it.
where status = 'issued' and arrival_date > least(
    {{ since }}, (select min(counted_on) from warehouse.csrl_store.orders where run_id = {{ run.run_id }})
);

insert into remembered_counts by name
select item, date as counted_on, on_hand from {{ recalled("stock_history") }} where date > {{ since }};

insert into remembered_forecasts by name
select item, live.frequency, origin, date, quantity, expected, low, high, supply, planned, carries
from {{ recalled("live_forecasts") }} as live
join warehouse.csrl_store.runs using (run_id)
where origin > {{ since }};

insert into remembered_stockouts by name
select item, frequency, date, sold, sign, found_on from {{ recalled("stockouts") }};
