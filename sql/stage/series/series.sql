-- One row per item and period, from the item's first period to the horizon: what the models learn from.
select
    item,
    t,
    if(anomalies.kind is null, netted.sold, anomalies.expected)::double as demand,
    netted.sold is not null and capped as capped,
    false as lent,
    {% for c in covariates %}
    {% if c.known %}
    {{ c.field }},
    {% elif c.carried %}
    if(t <= 0, {{ c.field }}, null) as {{ c.field }},
    {% else %}
    -- An amount such as revenue holds whatever was wrong with the demand.
    if(t <= 0 and not closed and anomalies.kind is null and change is null, {{ c.field }}, null) as {{ c.field }},
    {% endif %}
    {% endfor %}
from {% include "stage/anomalies/_netted.sql" %} as netted
left join anomalies using (item, t)
where t > 0 or item in (select item from item_counts where item_counts.periods > 0)
order by item, t
