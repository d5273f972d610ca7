-- One row per cluster: the shape of its items' out-of-sample errors, and their usual spread.
-- The row with no cluster is for all items, and serves the clusters that have too few errors of their own.
select
    cluster,
    quantile_cont(error, [{{ levels }}]) as shape,
    median(spread) as spread
from trial_points
inner join item_clusters using (item)
where error is not null
group by rollup (cluster)
having count(*) >= if(cluster is null, 5, 300)
