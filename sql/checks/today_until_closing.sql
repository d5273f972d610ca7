-- One row if the sales have times of day: whether today's go on until those of the same weekday usually end.
{# A whole day may miss the last few rows by chance, but no more than a tenth of a day. #}
{% set least_missed, most_missed, missed_rows = 0.02, 0.1, 4 %}
{# One late row, such as a booking, is no proof. So nine in ten of today's rows must span most of a usual day. #}
{% set bulk, least_span = 0.9, 0.7 %}
{% set weeks, least_days = 8, 3 %}
with usual as (
    from sale_times
    where date between {{ today }} - {{ 7 * weeks }} and {{ today }} - 1 and isodow(date) = isodow({{ today }})
),

so_far as (
    select max(minute) as last_minute, min(minute) filter (share >= {{ bulk }}) as bulk_minute
    from (select minute, sum(rows) over (order by minute) / sum(rows) over () as share from sale_times where date = {{ today }})
)

select (
    count(distinct date) >= {{ least_days }}
    and sum(rows) filter (minute <= bulk_minute) >= {{ least_span }} * sum(rows)
    and sum(if(minute > last_minute, rows, 0)) / sum(rows)
    <= least(greatest({{ missed_rows }} * count(distinct date) / sum(rows), {{ least_missed }}), {{ most_missed }})
) is true
from usual
cross join so_far
-- Rows that are all stamped at midnight, or when they were loaded, do not say when anything sold.
having any_value(last_minute) is not null and (
    select median(span) from (select max(minute) - min(minute) as span from usual group by date)
) >= 60
