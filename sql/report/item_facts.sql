-- One row per item of the run, or else of the backtest or simulation: all that the report knows of it, but its periods.
{% import "store/views/_rows.sql" as rows with context %}
with listed as (
    select distinct item from {{ rows.stored(item_table) }}
),

scores as (
    select item, saving, covered / periods as achieved, intended, periods as scored_periods
    from item_scores
    where kind = (select min(kind) from item_scores)
),

odd as (
    select item, count(*) as anomalies from {{ rows.stored("anomalies") }} group by item
),

sold_out as (
    select item, count(*) as stockouts from {{ rows.derived("stockouts") }} group by item
),

issued as (
    select
        item, max(order_id) as order_id, arg_max(issued_quantity, order_id) as issued_quantity,
        arg_max(issued_quantity <> proposed_quantity, order_id) as is_edited
    from csrl_store.order_log
    semi join {{ rows.stored("orders") }} using (item, order_date)
    where status = 'issued'
    group by item
),

overridden as (
    select item, count(override) as overridden from {{ rows.stored("forecasts") }} group by item
)

select
    item,
    label,
    items.* exclude (run_id, item, over_cost, under_cost),
    totals.expected,
    totals.quantity,
    totals.expected_cost,
    orders.status as order_status,
    -- Runs of version 0.2.0 name these only where there is an order.
    orders.* exclude (run_id, item, status) replace (
        coalesce(orders.supplier, lines.supplier) as supplier,
        coalesce(orders.item_description, lines.item_description) as item_description,
        coalesce(orders.unit_cost, lines.unit_cost) as unit_cost,
        coalesce(orders.over_cost, items.over_cost) as over_cost,
        coalesce(orders.under_cost, items.under_cost) as under_cost
    ),
    lines.value,
    issued.* exclude (item),
    stockouts,
    changes.change,
    changes.relative_change,
    changes.driver as changed_driver,
    scores.* exclude (item),
    anomalies,
    overridden
from listed
inner join csrl_store.item_keys using (item)
left join {{ rows.stored("items") }} as items using (item)
left join {{ rows.stored("totals") }} as totals using (item)
left join {{ rows.stored("orders") }} as orders using (item)
left join {{ rows.stored("purchase_orders") }} as lines using (item)
left join {{ rows.derived("changes") }} as changes using (item)
left join scores using (item)
left join odd using (item)
left join sold_out using (item)
left join issued using (item)
left join overridden using (item)
