-- One row per item and future period in which it can sell: the examples to forecast.
select item, t, t as step, 'future' as split, 0 as draw, demand, capped
from series
inner join items using (item)
inner join item_horizons using (item)
inner join calendar using (t)
where t between 1 and furthest and (t <= last_t) is not false and not closed
