-- One row per policy and item that it orders in this period: the new lot, and its share of the supplier's fee.
{% from "macros/ordering.sql" import never %}
select
    policy,
    item,
    placed,
    arrival as promised,
    greatest(arrival + coalesce(delay, 0), placed) as arrives,
    -- What perishes with its review period can still leave, for other places, as the next begins.
    arrives + coalesce(shelf_life - 1, if(perishes, next_arrival - arrival - 1 + is_source::integer, {{ never }})) as expires,
    order_quantity as units,
    order_cost / count(*) over (partition by policy, supplier) as fee
from {{ orders | identifier }}
inner join reviews using (item)
inner join stock using (item)
left join true_delays using (item, placed)
where placed = {{ period }} and order_quantity > 0
