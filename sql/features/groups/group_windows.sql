-- One row per group of items and period: the levels of its demand up to then.
-- A group's periods have no gaps, since each of its items runs to the last period.
{% import "macros/windows.sql" as w %}
{% set profile_weeks = 8 %}
select
    *,
    nullif({{ w.exponential_mean("adjusted", frequency.smoothing.level) }}, 0) as level,
    {{ w.exponential_mean("adjusted", frequency.smoothing.fast) }} as fast,
{% if frequency.daily %}
    avg(adjusted) over {{ w.last(profile_weeks, "weekdays") }} / nullif(avg(adjusted) over {{ w.last(7 * profile_weeks) }}, 0) as weekday_profile,
{% endif %}
{% if features.yearly %}
    -- This looks ahead, and so is read only a year later.
    avg(units) over {{ w.centred(frequency.year_smoothing) }} as centred_mean,
{% endif %}
from group_periods
window
    history as (partition by grouping_id, group_number order by t),
    weekdays as (partition by grouping_id, group_number, -t % 7 order by t)
