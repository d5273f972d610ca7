-- One row per item of a batch: its history in figures, and what was changed or assumed to make it.
with by_slot as (
    select
        item,
        (sum(rows) filter (slot <= 0 and rows > 1))::bigint as combined,
        (sum(returns) filter (slot <= 0))::bigint as returns,
        count(*) filter (slot <= 0 and rows = 0 and not closed and not unloaded) as gaps,
        count(*) filter (slot <= 0 and carried and not closed) as carried,
        count(*) filter (slot > 0 and carried and not closed) as unplanned
    from filled_slots
    group by item
),

open_periods as not materialized (
    select *, demand is not null as known from {{ periods | identifier }} where t <= 0 and not closed
),

by_period as (
    select
        item,
        count(demand) as periods,
        count(*) filter (not known) as unknown,
        count(*) filter (known and unknown_slots > 0) as partly_known,
        count(*) filter (known and capped) as capped,
        count(*) filter (demand < 0) as floored,
        count(*) filter (demand > 0) as sales,
        min(t) filter (demand > 0) as first_sale,
        max(t) filter (demand > 0) as last_sale,
        bool_and(demand <= 0 or demand = trunc(demand)) as whole
    from open_periods
    group by item
),

-- Periods that were out of stock or unknown are no sign of having stopped.
since_last_sale as (
    select item, count(*) as quiet
    from open_periods
    inner join by_period using (item)
    where open_periods.t > by_period.last_sale and open_periods.known and not open_periods.capped
    group by item
)

select * replace (coalesce(periods, 0) as periods, coalesce(quiet, 0) as quiet)
from by_slot
left join by_period using (item)
left join since_last_sale using (item)
