-- One row per date, up to the as-of date, on which any demand is known.
select
    date,
    count(demand) as rows,
    count(*) filter (demand > 0) as sales
from raw_sales
where date <= {{ as_of }}
group by date
having count(demand) > 0
