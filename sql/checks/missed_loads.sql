-- One row per date on which a busy table has no rows.
select date::varchar as example, 1 as count
from slots
where missed
