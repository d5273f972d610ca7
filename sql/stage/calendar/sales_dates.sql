-- One row per date, up to the as-of date, on which any demand is known.
{% import "macros/sums.sql" as sums %}
select
    date,
    count(demand) as rows,
    count(*) filter (demand > 0) as sales,
    {{ sums.exact("greatest(demand, 0)") }} as units
from raw_sales
where date <= {{ as_of }}
group by date
having count(demand) > 0
