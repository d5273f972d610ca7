-- One row per date and minute of the day at which anything sold. It is empty if the dates have no times.
select date, 60 * hour(clock) + minute(clock) as minute, count(*) as rows
from (
{% include "sources/cast_rows.sql" %}

)
where clock is not null and demand > 0
group by all
