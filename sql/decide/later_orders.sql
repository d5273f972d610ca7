-- One row per item and order after this one that would be placed within the horizon.
-- Periods count from 0, just after the item's start.
with recursive series_of_orders as (
    select distinct timing, start, next_placed as t from schedule inner join item_timings using (item)
    union all
    select timing, start, next_placed from series_of_orders inner join order_dates using (timing, t) where t <= {{ panel.horizon }}
)

select item, placed - start - 1 as placed, arrival - start - 1 as arrival, next_arrival - start - 1 as next_arrival
from (select item, start from order_terms where orders)
inner join item_timings using (item)
inner join series_of_orders using (timing, start)
inner join order_dates using (timing, t)
where t <= {{ panel.horizon }} and next_arrival is not null
