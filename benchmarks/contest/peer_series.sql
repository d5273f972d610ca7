-- One row per item and period, history and horizon: all that csrl knows at this origin, for items with a history.
with sampled as (
    select * exclude (state, first_t, periods, whole, own_cluster)
    from items
    where periods > 0
    qualify $items is null or row_number() over (order by seed, item) <= $items
)

select
    * exclude (seed, over_cost, under_cost, closed, last_day),
    coalesce(under_cost / (over_cost + under_cost), 0.5) as critical_ratio
from series
inner join sampled using (item)
inner join calendar using (t)
order by item, t
