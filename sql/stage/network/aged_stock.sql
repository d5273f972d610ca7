-- One row per item in the stock, with the shelf life that is left when a transfer arrives.
-- The `freshest` leave each place in the period after they come. If even those would expire, nothing is ordered.
-- Goods usually wait at each place further up for half of the time between its orders, and they age on the way.
with recursive lives as (
    select item, shelf_life as life, shelf_life as freshest, review, order_days from stock where source is null
    union all
    select
        stock.item,
        least(stock.shelf_life, if(life is null, null, greatest(life - stock.lead_time - ceil(
            greatest(lives.review, {{ "7 / bit_count(lives.order_days)" | sql if frequency.daily else 1 }}) / 2
        ), 1))),
        freshest - stock.lead_time - 1,
        stock.review,
        stock.order_days
    from lives
    inner join stock on lives.item = stock.source
)

select stock.* replace (life as shelf_life, spoils as spoils_on_the_way, orderable and not spoils as orderable)
from stock
inner join (select item, life, source is not null and coalesce(freshest < 1, false) as spoils from lives inner join stock using (item)) using (item)
