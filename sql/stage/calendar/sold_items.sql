-- One row per item with any known demand up to the as-of date.
select
    item,
    min(date) as first_date,
    true as forecast
from raw_sales
where date <= {{ as_of }} and demand is not null
group by item
