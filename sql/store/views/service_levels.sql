-- One row per kind, method and item, under the last run that it covers.
{% import "store/views/_rows.sql" as rows with context %}
with unit_costs as (
    select run_id, item, date, over_cost, under_cost from csrl_store.live_forecasts
),

periods as (
    select
        costs.*,
        case when runs.loss = 'llc' then coalesce(
            live.under_cost / (live.over_cost + live.under_cost),
            tested.under_cost / (tested.over_cost + tested.under_cost)
        ) end as intended
    from {{ rows.derived("costs") }} as costs
    join csrl_store.runs using (run_id)
    left join unit_costs as live using (run_id, item, date)
    left join {{ rows.stored("backtest_items") }} as tested using (run_id, item)
    where costs.cost is not null
)

select
    max(run_id) as run_id, item, kind, method,
    count(*) as periods,
    avg(intended order by cutoff, date) as intended,
    avg((quantity >= actual)::integer) as achieved,
    sum(least(quantity, actual) order by cutoff, date) / nullif(sum(actual order by cutoff, date), 0) as fill_rate
from periods
group by item, kind, method
