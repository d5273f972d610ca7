-- One row per item and lot: each batch on hand, and each open order. Periods count from 0, just after the item's start.
-- An order that is overdue, or has no date, is `undated`. Lateness counts from the period that was `promised`.
{% import "macros/staging.sql" as macros %}
{% from "macros/ordering.sql" import never %}
with coming as (
    select item, quantity, start, {{ macros.slot(timeline.by_period, "promised") }} - start - 1 as promised, coalesce(due, counted_on) as day, fate <> 'coming' as undated
    from awaited_orders
    inner join stock_counts using (item)
    where fate in ('coming', 'overdue', 'undated')
),

timed as (
    select item, quantity, undated, promised, if(undated, 0, coalesce(t - start - 1, {{ never }})) as arrives
    from coming
    asof left join order_periods on day <= last_day
)

select
    item,
    0 as policy,
    0 as arrives,
    -- Units owed are served first, before any delivery can expire.
    if(units < 0, 0, last_t - start - 1)::integer as expires,
    units,
    false as undated,
    true as on_hand,
    null::double as promised
from batches
inner join stock_counts using (item)
where units <> 0 or last_t = {{ never }}
union all
select item, 0, arrives, coalesce(arrives + shelf_life - 1, {{ never }})::integer, quantity, undated, false, timed.promised
from timed
inner join stock using (item)
