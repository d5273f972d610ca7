-- One row per item in the stock, with the shelf life that is left when a transfer arrives.
-- Goods usually wait at each place further up for half of the time between its orders, and they age on the way.
with recursive lives as (
    select item, shelf_life as life, review, order_days from stock where source is null
    union all
    select
        stock.item,
        least(stock.shelf_life, if(life is null, null, greatest(life - stock.lead_time - ceil(
            greatest(lives.review, {{ "7 / bit_count(lives.order_days)" | sql if frequency.daily else 1 }}) / 2
        ), 1))),
        stock.review,
        stock.order_days
    from lives
    inner join stock on lives.item = stock.source
)

select stock.* replace (life as shelf_life) from stock inner join lives using (item)
