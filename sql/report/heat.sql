-- One row per large cluster and much-used feature: the share of the cluster's items whose own models use it.
{% import "views/_rows.sql" as rows with context %}
with used as materialized {{ rows.derived("feature_use") }},

clusters as (
    select cluster, round(max(items / share))::bigint as size, count(*) over () as clusters
    from used
    group by cluster
    order by size desc, cluster
    limit {{ clusters }}
),

features as (
    select feature, coalesce(min(description), feature) as description, sum(items) as uses, count(*) over () as features
    from used
    group by feature
    order by uses desc, feature
    limit {{ features }}
)

select clusters.*, features.feature, features.description, features, round(coalesce(share, 0), 2) as share
from clusters
cross join features
left join used on clusters.cluster is not distinct from used.cluster and features.feature = used.feature
order by uses desc, features.feature, size desc, clusters.cluster
