-- One row per item and period that is scored at this origin, with what the recent-quantile rule would ask for.
-- The rule stands in where a peer cannot forecast. Items with no history are left out, since no peer can.
with recent as (
    select item, list_sort(arg_max(demand, t, 28)) as demands
    from series
    where demand is not null
    group by item
)

select
    item,
    date,
    actual,
    over_cost,
    under_cost,
    demands[greatest(1, ceil(len(demands) * under_cost / (over_cost + under_cost)))::integer] as rule_quantity
from sold
inner join calendar using (date)
inner join items using (item)
inner join recent using (item)
where t > 0 and over_cost is not null
