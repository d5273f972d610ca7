-- One row per policy and item that it orders in this period: the new lot, and its share of the supplier's fee.
{% from "macros/ordering.sql" import never %}
select
    policy,
    item,
    placed,
    arrival as arrives,
    coalesce(arrival + shelf_life - 1, if(perishes, next_arrival - 1, {{ never }})) as expires,
    order_quantity as units,
    order_cost / count(*) over (partition by policy, supplier) as fee
from (select policy, item, order_quantity from order_choices union all from rule_orders)
inner join reviews using (item)
inner join stock using (item)
where placed = {{ period }} and order_quantity > 0
