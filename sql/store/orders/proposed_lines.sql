-- One row per item of the run, and for goods made each day per day: the line that csrl proposes, which may be for none.
-- The quantity is NULL if csrl cannot say, as without a stock figure.
{% import "store/views/_rows.sql" as rows with context %}
select
    orders.run_id,
    item,
    label,
    -- Runs of version 0.2.0 name these only where there is an order.
    coalesce(orders.supplier, lines.supplier) as supplier,
    coalesce(orders.item_description, lines.item_description) as item_description,
    coalesce(orders.unit_cost, lines.unit_cost) as unit_cost,
    orders.pack_size,
    coalesce(days.order_quantity, orders.order_quantity) as proposed_quantity,
    coalesce(days.order_date, orders.order_date, min(orders.order_date) over ()) as order_date,
    coalesce(days.arrival_date, orders.arrival_date, max(orders.arrival_date) over (partition by orders.supplier)) as arrival_date,
    coalesce(days.lasts_until, orders.lasts_until) as lasts_until,
    counted_on,
    on_hand,
    if(days.item is null, on_order, 0) as on_order,
    on_order_source,
    stock_on_arrival,
    -- An edit is judged by the item's own sales, which say nothing of a shelf that supplies others.
    if(supplies is null, items.over_cost, null) * {{ "review" | sql if run.carries_over else 1 }} as over_cost,
    coalesce(orders.under_cost, items.under_cost) as under_cost
from {{ rows.stored("orders") }} as orders
inner join csrl_store.item_keys using (item)
inner join (select item, over_cost, under_cost from {{ rows.stored("items") }}) as items using (item)
left join {{ rows.stored("purchase_orders") }} as lines using (item)
left join (from {{ rows.stored("planned_orders") }} where {{ run.made_daily }}) as days using (item)
