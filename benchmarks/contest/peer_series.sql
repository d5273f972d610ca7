-- One row per item and period, history and horizon: all that csrl knows at this origin, for items with a history.
with sampled as (
    select * exclude (state, first_t, periods, whole, own_cluster)
    from items
    where periods > 0
    qualify $items is null or row_number() over (order by seed, item) <= $items
),

spans as (
    select t, last_day, coalesce(lag(last_day) over (order by t) + 1, date) as first_day
    from calendar
),

days_off as (
    select country, t, count(distinct date) as holidays
    from public_holidays
    inner join spans on public_holidays.date between spans.first_day and spans.last_day
    group by country, t
)

select
    * exclude (seed, over_cost, under_cost, closed, last_day, holidays),
    coalesce(holidays, 0) as holidays,
    coalesce(under_cost / (over_cost + under_cost), 0.5) as critical_ratio
from series
inner join sampled using (item)
inner join calendar using (t)
left join days_off using (country, t)
order by item, t
