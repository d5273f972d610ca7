-- One row per item of the run, or with no run of the backtest: all that the report knows of it, but for its periods.
{% import "views/_rows.sql" as rows with context %}
with listed as (
    select item from {{ rows.stored("items" if has_run else "backtest_items") }}
),

scores as (
    select item, saving, covered / periods as achieved, intended, periods as scored_periods
    from item_scores
    where kind = (select min(kind) from item_scores)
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
    changes.change,
    changes.relative_change,
    scores.* exclude (item)
from listed
inner join csrl_store.item_keys using (item)
left join {{ rows.stored("items") }} as items using (item)
left join {{ rows.stored("totals") }} as totals using (item)
left join {{ rows.stored("orders") }} as orders using (item)
left join {{ rows.derived("changes") }} as changes using (item)
left join scores using (item)
