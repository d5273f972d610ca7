-- One row per policy, item and lot, before the first period. Today's stock was not known then, so every shelf starts
-- with its recent demand for the lead time and one review period. The oldest lot holds any units owed, as negative.
{% from "macros/ordering.sql" import never %}
with opening as (
    select
        item,
        period,
        coalesce(shelf_life, if(perishes, lead_time + review, {{ never }}))::integer as life,
        ceil(recent * least(lead_time + review, life) - 1e-9) as units
    from replayed_demand
    inner join stock using (item)
    qualify period = min(period) over (partition by item)
),

lots as (
    select item, {{ -never }} as placed, {{ -never }} as arrives, {{ never }} as expires, 0.0::double as units from opening
    union all
    select item, period - 1, period - 1, period + life - 1, units from opening
)

select policy, lots.*, 0::double as fee
from lots
cross join replayed_policies
