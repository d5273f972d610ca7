-- One row per item that is still ordered and period in which its stock was counted, by this run or an earlier one.
-- A kit is out of stock if any component is.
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
    select draws.item as shelf, seller as item, {{ macros.slot(timeline.by_period, "counted_on") }} as t, min(enough) as on_hand, max(enough) as most
    from (select *, if(seller = item, on_hand, floor(on_hand / units + 1e-9)) as enough from counts inner join draws using (item) where transfers = 0) as draws
    group by all
),

shelves as (
    select
        item,
        t,
        by_period.on_hand <= 0 as is_empty,
        by_period.on_hand = 0 and max(most) over (partition by item, shelf) > 0
        and (greatest(most, lag(most) over (partition by item, shelf order by t)) > 0 or sold_out is true or coalesce(sold, 0) = 0)
        and ({{ config.costs.holding is not none }} and shelf_life is null or left_over is not true) as ran_out
    from by_period
    inner join (select item as shelf, shelf_life, orderable from stock) using (shelf)
    left join (select item, until as t, left_over, sold_out from ceilings where way = 'supply') using (item, t)
    left join (select item, t, sold from {% include "stage/anomalies/_netted.sql" %}) using (item, t)
    where orderable
)

select item, t, bool_or(is_empty) as is_empty, bool_or(ran_out) as ran_out from shelves group by item, t
