-- One row per item and period that can be scored: its demand is known, and stock did not cap it.
select item, date, demand as actual
from series
inner join calendar using (t)
where t <= 0 and demand is not null and not capped
