-- One row per cluster and feature: whether the primary selector marks it on the cluster's pooled rows.
with partitions as (
    select cluster, list({'key': key, 'y': y, 'x': x}) as examples from cluster_sample group by cluster
),

marked as materialized (
    select cluster, mark_features({'seed': {{ settings.seed }}, 'examples': examples}) as result from partitions
)

select cluster, unnest(result.marks, recursive := true) from marked
