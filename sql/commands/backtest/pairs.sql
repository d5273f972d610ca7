-- One row per rival, cutoff, item and period for which both it and the method have a quantity.
with rivals as (
    select 'recent_quantile' as rival, cutoff, item, date, quantity, overstock_cost, shortage_cost
    from costs
    where method = 'recent_quantile'
{% if config.incumbent %}
    union all
    select 'incumbent' as rival, cutoff, item, date, quantity, overstock_cost, shortage_cost
    from incumbent_costs
{% endif %}
)

select
    rival,
    method,
    cutoff,
    item,
    date,
    own.overstock_cost,
    own.shortage_cost,
    own.quantity >= own.actual as covered,
    rivals.overstock_cost as rival_overstock_cost,
    rivals.shortage_cost as rival_shortage_cost,
    rivals.quantity >= own.actual as rival_covered,
    rival_overstock_cost + rival_shortage_cost - own.cost as saving
from costs as own
inner join rivals using (cutoff, item, date)
where method = {{ settings.method | text }}
