-- One row per item that a scenario changes, or rival of one, and period: its forecast beside the plan's. Overrides hold in both.
{% import "macros/distribution.sql" as distribution %}
{% from "predict/_altered.sql" import altered %}
with seen as (
    select item, {% for field in scenario.changed %}min({{ field }}) as {{ field.column | sql }}_least, max({{ field }}) as {{ field.column | sql }}_most, {% endfor %}

    from series
    where t <= 0
    group by item
),

-- Where no model forecasts the item, or it is not on sale, nothing changes.
modelled as (
    select item, t, if(t < first_t, null, {{ distribution.shortened("tried.quantiles") }}) as quantiles
    from own_history_distributions as tried
    semi join model_distributions using (item, t)
    inner join items using (item)
),

tried as materialized (
    select
        item,
        step,
        date,
        whole,
        over_cost,
        coalesce(prices.period_under_cost, under_cost) as under_cost,
        prices.price,
        unit_margin,
        plan.revenue as planned_revenue,
        plan.margin as planned_margin,
        plan.expected as planned,
        plan.quantity as planned_quantity,
{% if config.overrides %}
        coalesce(if(factor is null, modelled.quantiles, {{ altered("modelled.quantiles") }}), plan.quantiles) as outcomes,
{% else %}
        coalesce(modelled.quantiles, plan.quantiles) as outcomes,
{% endif %}
    from forecasts as plan
    semi join scenario_items using (item)
    inner join items using (item)
    left join (select item, t as step, quantiles from modelled) as modelled using (item, step)
    left join (select *, t as step from prices) as prices using (item, step)
{% if config.overrides %}
    left join (select item, t as step, factor, extra from override_changes) using (item, step)
{% endif %}
)

select
    {{ scenario.name | text }} as scenario,
    tried.item,
    date,
    step,
    {{ distribution.mean("outcomes") }} as expected,
    quantity,
    round({{ distribution.mean("outcomes") }} - planned, 9) as expected_change,
    quantity - planned_quantity as quantity_change,
    (false
{% for field in scenario.changed %}
        or series.{{ field }} is distinct from as_planned.{{ field }}
        and (series.{{ field }} between {{ field.column | sql }}_least and {{ field.column | sql }}_most) is not true
{% endfor %}
    ) as unseen,
    price,
    price * {{ distribution.mean("outcomes") }} as revenue,
    round(revenue - planned_revenue, 9) as revenue_change,
    unit_margin * {{ distribution.mean("outcomes") }} as margin,
    round(margin - planned_margin, 9) as margin_change
from (
    select *, {{ distribution.best_quantity("outcomes", "whole", "over_cost", "under_cost", settings.loss, settings) }} as quantity from tried
) as tried
inner join series on tried.item = series.item and step = series.t
inner join (from {{ planned }} where t > 0) as as_planned on tried.item = as_planned.item and step = as_planned.t
left join seen on tried.item = seen.item
