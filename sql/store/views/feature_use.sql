-- One row per cluster and feature.
{% import "store/views/_rows.sql" as rows with context %}
with used as (
    select run_id, item, items.cluster, features.feature, features.rank, features.description
    from {{ rows.stored("selected_features") }} as features
    join {{ rows.stored("items") }} as items using (run_id, item)
),

sizes as (
    select cluster, count(distinct item) as size from used group by cluster
)

select
    used.run_id, used.cluster, used.feature,
    min(used.description) as description,
    count(*) as items,
    count(*) / sizes.size as share,
    avg(used.rank) as mean_rank
from used
join sizes on sizes.cluster is not distinct from used.cluster
group by used.run_id, used.cluster, used.feature, sizes.size
