-- The rows of `unplanned_periods` for a scenario's items. A value that the scenario changes is planned.
select unplanned_periods.* replace (
{% for field in changed %}
    if(tried.{{ field }} = plan.{{ field }}, unplanned_periods.{{ field }}, 0) as {{ field }}{% if not loop.last %},{% endif %}

{% endfor %}
)
from unplanned_periods
inner join series as tried using (item, t)
inner join {{ planned }} as plan using (item, t)
