-- One row per cluster that has a sample: its workload, by which clusters are put in batches.
select cluster, count(*) as workload from cluster_sample group by cluster order by cluster
