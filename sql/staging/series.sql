-- One row per item and period, from the item's first period to the horizon.
select
    item,
    t,
    case when t > 0 or closed then null when demand <= 0 then 0 else demand end::double as demand,
    t <= 0 and not closed and periods.demand is not null and capped as capped,
    {% for c in covariates %}
    {% if c.known %}
    {{ c.field }},
    {% else %}
    if(t <= 0{% if not c.carried %} and not closed{% endif %}, {{ c.field }}, null) as {{ c.field }},
    {% endif %}
    {% endfor %}
from {{ periods | identifier }} as periods
where t > 0 or item in (select item from item_counts where item_counts.periods > 0)
order by item, t
