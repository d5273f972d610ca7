-- One row per origin: the last day of each period from which the contenders forecast.
select date as origin
from calendar
where list_contains($cutoffs, t)
order by origin
