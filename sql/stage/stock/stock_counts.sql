-- One row per item with a stock figure: its orders start once `start` periods after the origin have passed.
-- With --as-of, a count is `observed` only if it can have been made by then. Otherwise it sizes the order, and is no evidence.
-- `first_t` is the first period that ends after the count. A later count may leave only a share of that period.
with counts as (
    select item, coalesce(counted_on, {{ timeline.periods.last_day(timeline.origin_number) }}) as counted_on, stock.counted_on is not null as is_dated
    from stock
    where on_hand is not null
)

select
    item,
    counted_on,
    if(is_dated, counted_on <= {{ as_of }}, not exists (from raw_sales where date > {{ as_of }} and demand > 0)) as observed,
    t as first_t,
    greatest(t - 1, 0) as start,
    if(t > 0, least((last_day - counted_on) / (last_day - first_day + 1), 1), 1) as first_share
from counts
asof inner join order_periods on counted_on < last_day
