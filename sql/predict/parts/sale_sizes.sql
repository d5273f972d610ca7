-- One row per item that has sold at a known time: the size of one sale. That is its commonest, if most parts sell
-- multiples of that. Otherwise it is one unit or, for goods that are weighed, a small sale.
with sizes as (
    select item, least_sale as commonest
    from part_sales
    group by item, least_sale
    qualify row_number() over (partition by item order by count(*) desc, least_sale asc) = 1
)

select
    item,
    avg((abs(units / commonest - round(units / commonest)) < 1e-6)::integer) > 0.5 as in_steps,
    case when in_steps then commonest when whole then 1 else quantile_disc(least_sale, 0.1) end as sale_size
from part_sales
inner join sizes using (item)
inner join items using (item)
group by item, commonest, whole
