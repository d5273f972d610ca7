-- One row per item of a batch that has no row in a quarter or more of its periods, so that a row betrays a sale.
with periods as (
    select item, sum(rows) = 0 as silent
    from filled_slots
    where slot <= 0 and not closed and not unloaded
    group by item, t
)

select item
from periods
group by item
having avg(silent::integer) >= 0.25
