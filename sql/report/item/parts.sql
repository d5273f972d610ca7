-- One row per detailed item and part of the first seven days in which it sells.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, strftime(starts, '%H:%M') as starts, round(quantity, 3) as quantity, round(expected, 1) as expected
from {{ rows.stored("part_forecasts") }} as parts
inner join detailed_items using (item)
where parts.expected > 0 and date <= {{ run.origin or none }}::date + 7
order by place, date, starts
