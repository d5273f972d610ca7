-- One row per method, the baseline last: what its forecasts would have cost, and how often they covered demand.
select
    method,
    count(distinct item) as items,
    count(distinct cutoff) as origins,
    sum(overstock_cost order by item, cutoff, date) as overstock,
    sum(shortage_cost order by item, cutoff, date) as shortage,
    avg((quantity >= actual)::integer) as covered
from costs
group by method
order by method = 'recent_quantile', method
