-- One row per detailed item and policy of the simulation.
{% import "store/views/_rows.sql" as rows with context %}
select
    place, policy, round(sum(cost), 2) as cost, round(1 - sum(short) / nullif(sum(demand), 0), 2) as fill_rate,
    round(avg(stock), 1) as mean_stock, round(sum(waste), 1) as waste
from {{ rows.stored("simulation") }}
inner join detailed_items using (item)
group by place, policy
order by place, policy <> 'csrl', policy
