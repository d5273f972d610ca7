-- One row per item: its history in figures, and what was changed or assumed to make it.
with netted as not materialized (
    select *, sold is not null as known from {% include "stage/anomalies/_netted.sql" %}
),

counted as (
    select
        item,
        sum(combined)::bigint as combined,
        sum(returns)::bigint as returns,
        sum(gaps)::bigint as gaps,
        sum(if(t <= 0, carried, 0))::bigint as carried,
        least(sum(blinded), 1)::bigint as blinded,
        count(sold) as periods,
        count(*) filter (t <= 0 and not closed and not known) as unknown,
        count(*) filter (known and unknown_slots > 0) as partly_known,
        count(*) filter (known and capped) as capped,
        count(*) filter (known and demand < 0 and change is null) as floored,
        count(*) filter (sold > 0) as sales,
        min(t) filter (sold > 0) as first_sale,
        max(t) filter (sold > 0) as last_sale,
        bool_and(sold = trunc(sold)) as whole,
        count(*) filter (sold <> trunc(sold)) as fractions,
        if(min(sold) = max(sold) and count(sold) >= {{ frequency.recent }}, min(sold), null) as standing_demand
    from netted
    group by item
),

-- Periods that were out of stock or unknown are no sign of having stopped.
since_last_sale as (
    select item, count(*) as quiet
    from netted
    inner join counted using (item)
    where netted.t > counted.last_sale and netted.known and not netted.capped
    group by item
),

-- A year ago it was just as quiet, and it sold again afterwards.
resting as (
    select item
    from netted
    inner join counted using (item)
    where last_sale between {{ 1 - frequency.year }} and {{ -frequency.quiet }} and first_sale <= {{ -frequency.year }}
        and t between last_sale - {{ frequency.year - frequency.short }} and {{ -frequency.year - frequency.short }}
    group by item
    having sum(sold) = 0
)

select * replace (coalesce(quiet, 0) as quiet), item in (select item from resting) as between_seasons
from counted
left join since_last_sale using (item)
