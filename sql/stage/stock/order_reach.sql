-- One row per item that sells from a shelf with a stock figure: the periods after the origin that its orders must last.
-- That is until the next order arrives, after the same wait at each place further up.
with recursive waits as (
    select item, next_arrival - 1 as periods from schedule anti join (from stock semi join schedule on source = schedule.item) using (item)
    union all
    select stock.item, waits.periods + next_arrival - start - 1
    from waits
    inner join stock on waits.item = stock.source
    inner join schedule on stock.item = schedule.item
)

select seller as item, max(periods)::integer as periods
from waits
inner join (from draws where transfers = 0) using (item)
group by seller
