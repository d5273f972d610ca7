-- One row per item from which the shared models and votes are learnt: a bounded sample, with some of every cluster.
{% if rehearsed is defined %}
select item from items order by periods desc, item asc limit {{ rehearsed }}
{% elif reusing %}
-- A refresh learns only the votes of new clusters.
select item from {{ ("own_items" if own_models else "items limit 0") | sql }}
{% else %}
(select item from items order by periods = 0, seed, item limit {{ pilot_size }})
{% if own_models %}
union
select item
from (
    select item, row_number() over (partition by cluster order by seed, item) as place
    from item_clusters
    inner join items using (item)
    semi join own_items using (item)
)
where place <= 12
{% endif %}
{% endif %}
