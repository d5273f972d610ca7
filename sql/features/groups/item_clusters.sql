-- One row per item: its cluster. Items that the model knows keep theirs, and the others join the nearest.
with kept_clusters as (
    select item, cluster from item_models
),

{% if config.items.cluster %}
-- The model's votes go by number, so each of the user's clusters keeps the number that most of its items had.
heirs as (
    select own_cluster as heir, cluster
    from items
    inner join kept_clusters using (item)
    group by own_cluster, cluster
    qualify row_number() over (partition by own_cluster order by count(*) desc, cluster asc) = 1
        and row_number() over (partition by cluster order by count(*) desc, own_cluster asc) = 1
)

select
    item,
    coalesce(
        heirs.cluster,
        (select coalesce(max(cluster), -1) from (select cluster from kept_clusters union all select cluster from cluster_votes))
        + dense_rank() over (partition by heirs.cluster order by own_cluster nulls last)
    )::integer as cluster
from items
left join heirs on own_cluster is not distinct from heir
{% else %}
described as (
    select
        [item] as key,
        [
{% for attribute in panel.attributes if attribute.type == "DOUBLE" %}
            {{ attribute }},
{% endfor %}
        ]::double[] as numbers,
        [
{% for attribute in panel.attributes if attribute.type != "DOUBLE" %}
            if({{ attribute }} is null, -1, dense_rank() over (order by {{ attribute }} nulls last) - 1),
{% endfor %}
        ]::bigint[] as codes,
        coalesce(kept_clusters.cluster, -1) as cluster
    from items
    left join kept_clusters using (item)
),

clustered as materialized (
    select cluster_items({'items': list(described)}) as result from described
)

select unnest(result.items, recursive := true) from clustered
{% endif %}
