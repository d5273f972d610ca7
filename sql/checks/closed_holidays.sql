-- One row per holiday that is taken as closed.
select date::varchar as example, 1 as count
from slots
where holiday_closed
