-- One row per closed weekday, with its days in the history.
select dayname(date) as example, count(*) as count
from slots
where closed and not holiday_closed and slot <= 0
group by all
