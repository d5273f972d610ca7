-- One row per policy and period of the simulation, over all items.
{% import "store/views/_rows.sql" as rows with context %}
select policy, date, round(sum(stock), 1) as stock, round(sum(sum(cost)) over (partition by policy order by date), 2) as cost
from {{ rows.stored("simulation") }}
group by policy, date
order by policy, date
