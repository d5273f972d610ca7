-- One row per method, item and period after this cutoff: what the forecast would have cost.
{% import "macros/cost.sql" as cost %}
with quantities as (
    select {{ settings.method | text }} as method, item, date, step, period_under_cost, quantity from forecasts
{% if settings.method != "recent_quantile" %}
    union all
    select 'recent_quantile' as method, item, date, step, period_under_cost, baseline_quantity as quantity from forecasts
{% endif %}
)

select
    'backtest' as kind,
    method,
    {{ panel.origin }} as cutoff,
    item,
    date,
    step,
    actual,
    quantity,
    coalesce(period_under_cost, under_cost) as shortage_price,
    {{ cost.overstock("quantity", "actual", "over_cost", settings.scoring, settings) }} as overstock_cost,
    {{ cost.shortage("quantity", "actual", "shortage_price", settings.scoring, settings) }} as shortage_cost,
    overstock_cost + shortage_cost as cost
from quantities
inner join {{ outcomes }} as outcomes using (item, date)
inner join items using (item)
where quantity is not null
