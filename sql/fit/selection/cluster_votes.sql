-- One row per cluster and feature: how many of the cluster's voters marked it. Votes that the model has already are kept.
{% import "macros/sums.sql" as sums %}
with votes as (
    select
        cluster,
        position,
        count(*) as voters,
        count(*) filter (where marked) as votes,
        {{ sums.exact("importance") }} / count(*) as importance
    from item_marks
    inner join voters using (item)
    group by cluster, position
)

{% if with_cluster_marks %}
select votes.*, cluster_marks.marked is true as cluster_marked
from votes
left join cluster_marks using (cluster, position)
{% else %}
select *, false as cluster_marked from votes
{% endif %}
union all by name
select * from cluster_votes
