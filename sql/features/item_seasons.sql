-- One row per item and past period: what is looked up a week before a target.
{% import "macros/windows.sql" as w %}
select
    item,
    t,
    demand,
    avg(demand) over {{ w.last(4, "weekdays") }} as weekday_mean,
    avg(demand) over {{ w.last(13, "weekdays") }} / nullif(avg(demand) over {{ w.last(91) }}, 0) as weekday_profile
from item_levels
{% if not training %}
where t > {{ -frequency.tail }}
{% endif %}
window
    history as (partition by item order by t),
    weekdays as (partition by item, -t % 7 order by t)
