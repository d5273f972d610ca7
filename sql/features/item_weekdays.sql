-- One row per item and past day: what is looked up on the latest such weekday before a target's origin.
{% import "macros/windows.sql" as w %}
{% set mean_weeks, profile_weeks = 4, 13 %}
select
    item,
    t,
    adjusted,
    avg(adjusted) over {{ w.last(mean_weeks, "weekdays") }} as weekday_mean,
    avg(adjusted) over {{ w.last(profile_weeks, "weekdays") }} / nullif(avg(adjusted) over {{ w.last(7 * profile_weeks) }}, 0) as weekday_profile
from item_levels
where t > {{ first_origin - 7 * (profile_weeks + 1) }}
window
    history as (partition by item order by t),
    weekdays as (partition by item, -t % 7 order by t)
