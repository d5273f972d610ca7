-- One row per batch: a range of items whose series hold about so many rows.
with running as (
    select item, sum({{ timeline.last_slot }} - first_slot + 1) over (order by item) // {{ rows }} as batch
    from item_spans
    where forecast
)

select min(item) as first, max(item) as last
from running
group by batch
order by batch
