-- One row per item of the current run and date.
{% import "store/views/_rows.sql" as rows with context %}
select
    actuals.run_id, item, date, false as is_future, demand, capped, promoted, live.quantity,
    null as expected, null as quantile_10, null as quantile_90, revenue, margin
from {{ rows.derived("actuals") }} as actuals
left join csrl_store.live_forecasts as live using (item, date)

union all

select
    run_id, item, date, true, null, null, null, quantity, expected,
    {{ rows.rounded("quantiles[%d]" % (levels.index(0.1) + 1)) }},
    {{ rows.rounded("quantiles[%d]" % (levels.index(0.9) + 1)) }},
    revenue, margin
from {{ rows.stored("forecasts") }} as forecasts
join {{ rows.stored("distributions") }} as distributions using (run_id, item, date)
join {{ rows.stored("items") }} as items using (run_id, item)
