-- One row per kind, method, cutoff, item and date.
-- Live costs are worked out when read, so a corrected actual is repriced, with the costs of the forecast's own run.
{% import "store/views/_rows.sql" as rows with context %}
{% import "macros/cost.sql" as cost %}
with scored as (
    select live.*, runs.method, runs.origin, runs.score, runs.s, runs.t, runs.delta, actuals.demand as actual
    from csrl_store.live_forecasts as live
    join csrl_store.runs using (run_id)
    join csrl_store.actuals using (item, date)
    where actuals.demand is not null
        and not actuals.capped
        and live.over_cost + live.under_cost is not null
        {% if scope == "current" %}
        and runs.grain = (select grain from csrl_store.runs where is_current and command = 'run')
        {% endif %}
),

beside_baseline as (
    from scored
    union all
    select * replace ('recent_quantile' as method, baseline_quantity as quantity)
    from scored
    where method <> 'recent_quantile'
),

priced as (
    {% set shape = {"s": "s" | sql, "t": "t" | sql, "delta": "delta" | sql} %}
    select
        *,
        case score
            {% for loss in losses %}
            when {{ loss | text }} then {{ cost.overstock("quantity", "actual", "over_cost", loss, shape) }}
            {% endfor %}
        end as overstock_cost,
        case score
            {% for loss in losses %}
            when {{ loss | text }} then {{ cost.shortage("quantity", "actual", "under_cost", loss, shape) }}
            {% endfor %}
        end as shortage_cost
    from beside_baseline
)

select run_id, item, kind, method, cutoff, date, step, actual, quantity, overstock_cost, shortage_cost, cost
from {{ rows.stored("costs") }}
union all
select
    run_id, item, 'live', method, origin, date, step, actual, quantity,
    overstock_cost, shortage_cost, overstock_cost + shortage_cost
from priced
