-- One row per kind, method, cutoff, item and date. The baseline has rows of its own only where nothing else ran.
{% import "store/views/_rows.sql" as rows with context %}
with costs as not materialized {{ rows.derived("costs") }},

baseline as (
    from costs where method = 'recent_quantile'
),

contenders as (
    from costs where method <> 'recent_quantile'
    union all
    from baseline where run_id in (select run_id from csrl_store.runs where method = 'recent_quantile')
)

select
    run_id, item, contenders.kind, contenders.method, cutoff, date, contenders.step, contenders.actual,
    contenders.quantity,
    baseline.quantity as baseline_quantity,
    contenders.cost,
    baseline.cost as baseline_cost,
    baseline.cost - contenders.cost as saving,
    baseline.overstock_cost - contenders.overstock_cost as overstock_saving,
    baseline.shortage_cost - contenders.shortage_cost as shortage_saving
from contenders
join baseline using (run_id, item, cutoff, date)
