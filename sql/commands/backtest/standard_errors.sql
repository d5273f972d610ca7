-- One row per rival: the standard error of the summed saving, clustered both by item and by stretch of time
-- (Cameron, Gelbach and Miller, 2011). An item's errors are alike, and so are all items' errors in one stretch.
-- A stretch is one horizon long; where that would give fewer than three, it is one period.
with numbered as (
    select rival, item, saving, dense_rank() over (partition by rival order by date) - 1 as period
    from pairs
),

cells as (
    select rival, item, stretch, sum(saving order by saving) as saving, count(*) as periods
    from (
        select *, if(max(period) over (partition by rival) >= 2 * {{ horizon }}, period // {{ horizon }}, period) as stretch
        from numbered
    )
    group by rival, item, stretch
),

means as (
    select rival, sum(saving order by saving) / sum(periods) as mean from cells group by rival
),

clusters as (
    select rival, grouping(item, stretch) as way, sum(saving order by saving) - any_value(mean) * sum(periods) as residual
    from cells
    inner join means using (rival)
    group by grouping sets ((rival, item, stretch), (rival, item), (rival, stretch))
),

variances as (
    select
        rival,
        ['cell', 'item', 'time'][way + 1] as way,
        nullif(count(*) - 1, 0) as freedom,
        sum(residual * residual order by residual) * count(*) / freedom as variance
    from clusters
    group by rival, clusters.way
),

combined as (
    select
        rival,
        max(variance) filter (way = 'item') as by_item,
        max(variance) filter (way = 'time') as by_time,
        max(variance) filter (way = 'cell') as by_cell,
        sum(variance * variance / freedom order by way) filter (way <> 'cell') as noise,
        min(freedom) as least_freedom
    from variances
    group by rival
)

select
    rival,
    sqrt(greatest(by_item + by_time - by_cell, by_item, by_time)) as standard_error,
    -- Satterthwaite's: few stretches widen the interval as far as time is what the saving varies with.
    greatest(pow(standard_error, 4) / nullif(noise, 0), least_freedom) as freedom
from combined
