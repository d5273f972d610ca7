-- The rows of the sales, with demand and price in each item's own unit.
select raw_sales.* replace (
    demand * coalesce(factor, 1) as demand{% if price %}, {{ price }} / coalesce(factor, 1) as {{ price }}{% endif %}

)
from raw_sales
left join unit_factors using ({{ keys }}, unit)
