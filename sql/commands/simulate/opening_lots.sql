-- One row per policy and shelf, before its first period. Today's stock was not known then, so every shelf starts
-- with its recent demand for the lead time and one review period.
{% from "macros/ordering.sql" import never %}
with opening as (
    select
        item,
        period,
        coalesce(shelf_life, if(perishes, lead_time + review + is_source::integer, {{ never }}))::integer as life,
        ceil(recent * least(lead_time + review, life) - 1e-9) as units
    from replayed_periods
    inner join stock using (item)
    qualify period = min(period) over (partition by item)
)

select policy, item, period - 1 as placed, placed as promised, placed as arrives, period + life - 1 as expires, units
from opening
cross join policies
