-- The products that do not have exactly seven forecasts.
select product
from (select distinct product from {{ ref('daily_sales') }})
left join {{ ref('forecasts') }} using (product)
group by product
having count(quantity) <> 7
