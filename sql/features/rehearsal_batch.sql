-- One row: a batch of a few items, from the one with the longest history on, for `csrl explain` to fit.
with chosen as (
    from items
    where item >= (select first(item order by periods desc, item) from items)
    order by item
    limit {{ most }}
)

select min(item) as first_item, max(item) as last_item, count(*) as size
from chosen
