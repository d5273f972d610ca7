-- One row per cluster and feature: how many of the cluster's items marked it. A refresh keeps the stored votes.
{% import "macros/windows.sql" as w %}
with votes as (
    select
        cluster,
        position,
        count(*) as voters,
        count(*) filter (where marked) as votes,
        {{ w.exact_sum("importance") }} / count(*) as importance
    from item_marks
    inner join item_clusters using (item)
    where cluster not in (select cluster from kept_cluster_votes)
    group by cluster, position
)

{% if pooled_marks %}
select votes.*, cluster_marks.marked is true as cluster_marked
from votes
left join cluster_marks using (cluster, position)
{% else %}
select *, false as cluster_marked from votes
{% endif %}
union all by name
select * from kept_cluster_votes
