-- One row per item that is still ordered and period in which its stock was counted, by this run or an earlier one.
-- `ran_out` says that a count of 0 is beyond doubt. It is not if leftovers may have been thrown away, or if the item
-- sells from a shelf that had no stock and no known delivery, as goods do that nobody tracks.
{% import "macros/staging.sql" as macros %}
with counts as (
    select item, counted_on, on_hand from stock_counts inner join (select item, on_hand from stock) using (item) where observed
    union all
    select item, earlier.counted_on, earlier.on_hand
    from remembered_counts as earlier
    inner join stock_counts as latest using (item)
    where earlier.counted_on < latest.counted_on
),

by_period as (
    select item, {{ macros.slot(timeline.by_period, "counted_on") }} as t, min(on_hand) as on_hand, max(on_hand) as most
    from counts
    group by all
)

select
    item,
    t,
    by_period.on_hand <= 0 as is_empty,
    by_period.on_hand = 0 and max(most) over (partition by item) > 0
    and (greatest(most, lag(most) over (partition by item order by t)) > 0 or sold_out is true or coalesce(sold, 0) = 0)
    and ({{ config.costs.holding is not none }} and shelf_life is null or left_over is not true) as ran_out
from by_period
inner join stock using (item)
left join (select item, until as t, left_over, sold_out from ceilings where way = 'supply') using (item, t)
left join (select item, t, sold from {% include "stage/anomalies/_netted.sql" %}) using (item, t)
where orderable
