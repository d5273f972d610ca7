-- One row per item in the stock: how many transfers lie above it, and the `family` that it is planned with.
-- That is the item at the top, which is bought from a supplier.
with recursive lines as (
    select item, item as family, 0 as depth from stock where source is null
    union all
    select stock.item, family, depth + 1 from lines inner join stock on lines.item = stock.source
)

from lines
