-- One row per item: its cluster. Items with a stored cluster keep it, and the others join the nearest.
{% if own_clusters %}
select item, (dense_rank() over (order by own_cluster nulls last) - 1)::integer as cluster
from items
{% else %}
with described as (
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
