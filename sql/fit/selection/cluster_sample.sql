-- One row per example on which a cluster's features are selected: a bounded sample of its items' rows.
{% import "macros/rows.sql" as rows %}
{% import "macros/windows.sql" as w %}
{# The size is a budget of time. The offset of 50000 gives other random numbers than those that chose the steps. #}
{% set size = 1500 %}
with drawn as (
    select
        cluster,
        item,
        t,
        row_number() over (
            partition by cluster order by {{ w.uniform("seed", "t + %d" % (50000 + timeline.origin_number), settings.seed) }}, item, t
        ) as place
    from examples
    inner join item_clusters using (item)
    inner join items using (item)
    where split = 'train' and draw = 0 and cluster in (select cluster from voters)
)

select cluster, [t, item] as key, target as y, {{ rows.features(features) }} as x
from examples
inner join (from drawn where place <= {{ size }}) using (item, t)
where split = 'train' and draw = 0
