-- One row per item with history and future period: the quantiles of its demand, by the method or else by the recent rule.
select item, t, quantiles
from recent_quantiles
inner join item_sources using (item)
inner join calendar on t > 0 and not closed
where origin = 0 and source = 'recent_quantile'
{% if learning %}
union all
select item, t, quantiles from {% include "planning/_modelled.sql" %}

{% endif %}
