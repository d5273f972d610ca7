-- One row per item and order after this one that would be placed within the horizon.
-- Periods count from 0, just after the item's start.
{% import "macros/sums.sql" as sums %}
with recursive series_of_orders as (
    select distinct timing, start, next_placed as t from schedule inner join item_timings using (item)
    union all
    select timing, start, next_placed from series_of_orders inner join order_dates using (timing, t) where t <= {{ panel.horizon }}
),

-- A supplier gets no order if all that one can sell earns less than its fee and what the minimum would waste.
unrewarding as (
    select basket
    from (select *, greatest(usual_order, later_demand * review) as units from order_terms where orders)
    group by basket
    having max(promise) = 0 and max(order_cost) + greatest(max(minimum_value) - {{ sums.exact("units * unit_cost") }}, 0) > {{ sums.exact("units * usual_under_cost") }}
)

select item, placed - start - 1 as placed, arrival - start - 1 as arrival, next_arrival - start - 1 as next_arrival
from (select item, start from order_terms anti join unrewarding using (basket) where orders)
inner join item_timings using (item)
inner join series_of_orders using (timing, start)
inner join order_dates using (timing, t)
where t <= {{ panel.horizon }} and next_arrival is not null
