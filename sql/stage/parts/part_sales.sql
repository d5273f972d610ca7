-- One row per item, past day and part of the day in which it sold. What sells before the first part counts in that.
{% import "macros/sums.sql" as sums %}
with timed as (
    select item, date, demand, 60 * hour(clock) + minute(clock) as minute
    from raw_sales
    where demand > 0 and clock is not null and date between {{ timeline.origin }} - {{ frequency.memory }} and {{ timeline.origin }}
)

select
    item,
    (date - {{ timeline.origin }})::integer as t,
    (0{% for start in config.forecast.part_starts[1:] %} + (minute >= {{ start }})::integer{% endfor %}) as part,
    {{ sums.exact("demand") }} as units,
    min(demand) as least_sale
from timed
-- A day's total may be stamped at midnight.
where date in (select date from timed where minute > 0)
group by all
order by item
