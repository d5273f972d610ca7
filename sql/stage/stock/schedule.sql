-- One row per item with a stock figure: the periods in which this order and the next are placed and arrive.
select item, start, first_share, placed, arrival, next_placed, next_arrival
from stock_counts
inner join item_timings using (item)
inner join order_dates on item_timings.timing = order_dates.timing and t = start + 1
