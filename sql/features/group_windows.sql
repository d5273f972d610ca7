-- One row per group of items and period: cluster aggregates.
{% import "macros/windows.sql" as w %}
-- A group's periods have no gaps, since each of its items runs to the horizon.
select
    *,
    nullif({{ w.exponential_mean("demand", frequency.smoothing.level) }}, 0) as level,
    {{ w.exponential_mean("demand", frequency.smoothing.fast) }} as fast,
{% if frequency.daily %}
    avg(demand) over {{ w.last(8, "weekdays") }} / nullif(avg(demand) over {{ w.last(56) }}, 0) as weekday_profile,
{% endif %}
{% if yearly %}
    avg(units) over (history rows between {{ frequency.year_smoothing }} preceding and {{ frequency.year_smoothing }} following) as around,
{% endif %}
from group_periods
window
    history as (partition by grouping_id, group_number order by t),
    weekdays as (partition by grouping_id, group_number, -t % 7 order by t)
