-- One row per item that sells from those shelves, and period to replay: its demand, and its mean demand in the periods just before.
-- Here and in this folder, `period` counts from the latest origin, which is 0.
with history as (
    select
        item,
        t as period,
        date,
        sold as demand,
        not closed and (sold is null or capped) as understated,
        avg(case when closed then 0 when capped and sold = 0 then null else sold end) over (
            partition by item order by t range between {{ frequency.recent }} preceding and 1 preceding
        ) as recent
    from item_sales
    semi join (select seller as item from draws semi join replayed_items using (item) where transfers = 0) using (item)
    semi join paces using (item)
    inner join calendar using (t)
    where t > {{ -periods - frequency.recent }}
)

select item, period, date, coalesce(demand, 0) as demand, understated, coalesce(recent, 0) as recent
from history
where period > {{ -periods }}
order by period, item
