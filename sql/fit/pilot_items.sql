-- One row per item of the pilot, from which all that items share is learnt: a bounded random sample, with some of every cluster.
{# So that even a small cluster of a large catalogue has items to vote on its features. #}
{% set fewest_in_cluster = 12 %}
with shuffled as (
    select item, row_number() over (order by periods = 0, seed, item) as place from items
),

of_clusters as (
    select item
    from own_items
    inner join item_clusters using (item)
    inner join items using (item)
    qualify row_number() over (partition by cluster order by seed, item) <= {{ fewest_in_cluster }}
)

select item
from shuffled
where place <= {{ size }} or item in (select item from of_clusters)
