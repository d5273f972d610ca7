-- One row per period from the first to the horizon. With `last_day` as the as-of date, a period is the origin.
{% import "staging/macros.sql" as macros %}
with past_horizon as (
    select count(*) as holidays
    from public_holidays
    where {{ macros.slot(timeline) }} between {{ timeline.last_slot + 1 }} and {{ timeline.closing_slot(timeline.horizon + 1) }}
)

select
    t,
    period_date as date,
    bool_and(closed) as closed,
    sum(holidays)::integer as holidays,
    coalesce(lead(sum(holidays)) over (order by t), (from past_horizon))::integer as holidays_next,
    max(last_day) as last_day
from slots
group by t, period_date
order by t
