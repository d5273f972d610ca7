-- One row per cluster that has a sample: its size for batches.
select cluster, count(*) as periods from cluster_sample group by cluster order by cluster
