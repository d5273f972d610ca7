-- One row per policy and item: what happened on its shelf in this period.
{% import "macros/sums.sql" as sums %}
select
    policy,
    item,
    {{ period }} as period,
    max(if(placed = {{ period }}, units, 0)) as order_quantity,
    {{ sums.exact("if(arrives = %d, units, 0)" % period) }} as arrivals,
    max(least(wanted, in_all)) as sales,
    least(max(wanted) - sales, max(demand)) as short,
    max(owed) as owed,
    {{ sums.exact("waste") }} as waste,
    {{ sums.exact("on_shelf - taken - waste") }} as stock,
    max(fee) as order_cost
from drawn_lots
where demand is not null
group by policy, item
