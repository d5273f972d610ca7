-- One row for the total, and per item, whose latest live forecasts were nearly all too high or all too low, by too much for chance.
with errors as materialized (
    select item_keys.label, item_sales.t, live.expected, sold as demand
    from warehouse.csrl_store.live_forecasts as live
    inner join warehouse.csrl_store.item_keys as stored on live.item = stored.item and grain = {{ run.grain | text }}
    inner join item_keys on stored.label = item_keys.label
    inner join calendar using (date)
    inner join item_sales on item_keys.item = item_sales.item and calendar.t = item_sales.t
    where item_sales.t > {{ -frequency.medium }} and sold is not null and not capped and live.expected is not null
),

periods as (
    select if(label is null, 'total', 'item') as kind, label, sum(expected) as expected, sum(demand) as demand
    from errors
    group by grouping sets ((t), (label, t))
)

select
    kind,
    concat(label || ': ', format('forecast {:,.0f} and sold {:,.0f} in {} periods', sum(expected), sum(demand), count(*))) as example,
    1 as count
from periods
group by kind, label
having count(*) >= {{ [frequency.medium // 2, 4] | max }}
    and abs(sum(expected - demand)) > if(kind = 'total', 0.1, 0.2) * sum(demand)
    and abs(avg(expected - demand)) * sqrt(count(*)) > 4 * stddev(expected - demand)
    and abs(avg(sign(expected - demand))) >= 0.6 and sum(expected + demand) >= 20
