-- One row per period from the first to the horizon. With `last_day` as the as-of date, a period is the origin.
select t, period_date as date, bool_and(closed) as closed, max(last_day) as last_day, max(length) as length
from slots
group by t, period_date
order by t
