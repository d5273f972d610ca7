-- One row per shelf and item whose sales it must provide for: the units that each sale takes, and the transfers between them.
-- With no transfer between, the item is the shelf's own, or a kit.
with recursive ways as (
    select item, item as seller, 1.0::double as units, 0 as transfers from stock
    union all
    select source, item, units, 0 from item_links where is_kit
    union all
    select source, seller, ways.units, transfers + 1 from ways inner join item_links using (item) where not is_kit
)

from ways
