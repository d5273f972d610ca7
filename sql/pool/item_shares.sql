-- One row per item: each model's share in its forecast.
with weights as (
    select
{% for name in blended %}
        coalesce(max(weight) filter (where model = {{ name | text }}), 0) as {{ name | identifier }},
{% endfor %}
    from {{ weights | identifier }}
),

-- An item's own model earns its weight with history, and an extreme critical ratio needs more of it.
evidence as (
    select
        item,
        if(model is null, 0, periods) * least(item_costs.over_cost, item_costs.under_cost)
        / (item_costs.over_cost + item_costs.under_cost) as rare_periods
    from items
    inner join item_costs using (item)
    inner join item_models using (item)
),

shares as (
    select item, lightgbm, network, recent, own_model * rare_periods / (rare_periods + 10) as own_model
    from evidence
    cross join weights
)

select
    item,
{% for name in blended %}
    {{ name | identifier }} / (lightgbm + network + own_model + recent) as {{ name | identifier }},
{% endfor %}
from shares
