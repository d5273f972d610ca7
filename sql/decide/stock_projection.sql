-- One row per item and period, to the horizon or the end of its review period: its stock if nothing more is ordered.
select
    item,
    t,
    date,
    round(arrivals, 9) as arrivals,
    round(expected_stock, 9) as expected_stock,
    round(expected_waste, 9) as expected_waste,
    stockout_chance
from (select unnest(periods, recursive := true) from stock_outlooks)
inner join order_periods using (t)
