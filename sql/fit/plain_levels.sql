-- One row per item of the pilot and recent period: its demand with every effect taken out, and the recent mean of that.
-- The correlations are those of this plain forecast's errors. A fitted model would have learnt these periods by heart.
{% import "macros/windows.sql" as w %}
select item, t, demand, {{ w.exponential_mean("demand", frequency.smoothing.level) }}::float::double as level
from (select item, t, if(capped, null, adjusted / other_factor) as demand from item_levels)
semi join pilot_items using (item)
where t > {{ -2 * frequency.long - periods }}
window history as (partition by item order by t)
