-- One row per example on which a cluster's features are selected: a bounded sample of its items' rows.
{% import "macros/rows.sql" as rows %}
{% import "macros/windows.sql" as w %}
with drawn as (
    select
        cluster,
        item,
        t,
        row_number() over (
            partition by cluster order by {{ w.uniform("seed", "t + %d" % (50000 + panel.timeline.origin_number), model.seed) }}, item, t
        ) as place
    from examples
    inner join item_clusters using (item)
    inner join items using (item)
    where role = 'train' and draw = 0 and cluster in (select cluster from item_clusters semi join own_items using (item))
{% if reusing %}
        and cluster not in (select cluster from stored_cluster_votes)
{% endif %}
)

select cluster, [t, item] as key, target as y, {{ rows.features(feature_columns) }} as x
from examples
inner join (from drawn where place <= 1500) using (item, t)
where role = 'train' and draw = 0
