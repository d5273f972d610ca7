-- Keeps what later runs must know of this one's shelves. `written` names the work tables that it has.
{% macro arrived(table) -%}
    (select {{ run.run_id }} as run_id, * exclude (item, stored_item), stored_item as item
    from {{ located(table) }} join (select item, stored_item from temp.main.stored_items) using (item))
{%- endmacro %}
delete from csrl_store.stockouts where item in (select stored_item from temp.main.stored_items);
{% if "stockouts" in written %}
insert into csrl_store.stockouts by name select * exclude (t) from {{ arrived("stockouts") }};
{% endif %}

{% if "counted_stock" in written %}
delete from csrl_store.stock_history as earlier
using {{ arrived("counted_stock") }} as latest
where earlier.item = latest.item and earlier.date = latest.date;

insert into csrl_store.stock_history by name from {{ arrived("counted_stock") }};
{% endif %}

{% if "logged_orders" in written %}
update csrl_store.order_log as lines
set received_on = case when received then judged.counted_on end
from {{ arrived("logged_orders") }} as judged
where (lines.order_id, lines.item, lines.arrival_date) = (judged.order_id, judged.item, judged.due)
    and (received or lines.received_on is not null);
{% endif %}
