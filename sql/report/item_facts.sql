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

overridden as (
    select item, count(override) as overridden from {{ rows.stored("forecasts") }} group by item
)

select
    item,
    label,
    items.* exclude (run_id, item),
    totals.expected,
    totals.quantity,
    totals.expected_cost,
    orders.status as order_status,
    orders.* exclude (run_id, item, status),
    lines.supplier,
    lines.item_description,
    lines.unit_cost,
    lines.value,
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
left join overridden using (item)
