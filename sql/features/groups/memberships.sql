-- One row per item and grouping: the group that it belongs to. Grouping 0 is all items, 1 the clusters, and others the attributes.
with named as (
    select item, 0 as grouping_id, '' as value from item_clusters
    union all
    select item, 1, cluster::varchar from item_clusters
{% for name in features.shared_attributes %}
    {% set attribute = panel.attributes | selectattr("name", "eq", name) | first %}
    union all
    select item, {{ loop.index + 1 }}, {{ attribute }}::varchar from items where {{ attribute }} is not null
{% endfor %}
)

select item, grouping_id, (dense_rank() over (order by grouping_id, value) - 1)::integer as group_number
from named
