-- One row per item and past period.
select
    item,
    date,
    if(closed, 0, sold) as demand,
    capped,
    promotions.item is not null as promoted,
    coalesce(paid, if(is_at_odds, null, stated_price)) as price,
    demand * price as revenue,
    demand * (price - unit_cost) as margin
from item_sales
inner join calendar using (t)
inner join item_prices using (item)
left join promotions using (item, t)
