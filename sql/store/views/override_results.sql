-- One row per override. Each item and period counts by its last live forecast.
{% import "macros/cost.sql" as cost %}
{% set shape = {"s": "s" | sql, "t": "t" | sql, "delta": "delta" | sql} %}
with priced as (
    select
        live.*,
        case when not actuals.capped and over_cost is not null then actuals.demand end as actual,
{% for name in ("quantity", "model_quantity") %}
        case score
    {% for loss in losses %}
            when {{ loss | text }} then {{ cost.overstock(name, "actual", "over_cost", loss, shape) }}
                + {{ cost.shortage(name, "actual", "under_cost", loss, shape) }}
    {% endfor %}
        end as {{ name | sql }}_cost,
{% endfor %}
    from csrl_store.live_forecasts as live
    join csrl_store.runs using (run_id)
    left join csrl_store.actuals using (item, date)
    where override is not null
)

select
    max(run_id) as run_id, override, min(date) as first_date, max(date) as last_date, count(actual) as periods,
    sum(actual) as actual,
    sum(quantity + 0 * actual) as quantity,
    sum(model_quantity + 0 * actual) as model_quantity,
    sum(quantity_cost) as cost,
    sum(model_quantity_cost) as model_cost,
    sum(model_quantity_cost - quantity_cost) as saving
from priced
group by override
