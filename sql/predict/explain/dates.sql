-- One row per period from the first to the horizon.
with spans as (
    select *, coalesce(lag(last_day) over (order by t) + 1, date - {{ timeline.periods.offset }}) as opens
    from calendar
),

holidays as (
    select t, string_agg(distinct name, '; ' order by name) as holiday
    from public_holidays
    inner join spans on public_holidays.date between opens and last_day
    group by t
)

select
    date,
    {% include "predict/explain/_date_parts.sql" %}

    holiday,
    closed,
    t > 0 as is_future
from spans
left join holidays using (t)
