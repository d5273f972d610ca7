-- One row per item with history and future period: the quantiles of its demand, by the method or else by the recent rule.
select item, t, quantiles
from recent_quantiles
inner join item_sources using (item)
inner join calendar on t > 0 and not closed
where origin = 0 and source = 'recent_quantile'
{% if learning %}
union all
-- Demand that has never varied is a standing order. Where the models agree with it to 2%, their spread is only blur,
-- which would take a second pack to cover.
select item, t, if(
    abs(quantiles[{{ levels.index(0.5) + 1 }}] - standing_demand) < 0.02 * standing_demand,
    list_transform(quantiles, lambda quantile: standing_demand),
    quantiles
)
from {% include "planning/_modelled.sql" %} as modelled
inner join items using (item)

{% endif %}
