-- The rows of `unplanned_periods` for a scenario's items. A value that the scenario changes is planned, unless it only shifts the price.
select unplanned_periods.* replace (
{% for field in scenario.changed %}
    if({{ field == panel.price and scenario.shifts_price }} or tried.{{ field }} = plan.{{ field }}, unplanned_periods.{{ field }}, 0) as {{ field }}{% if not loop.last %},{% endif %}

{% endfor %}
)
from unplanned_periods
inner join series as tried using (item, t)
inner join {{ planned }} as plan using (item, t)
