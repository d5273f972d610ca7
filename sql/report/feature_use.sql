-- One row per cluster and feature, the most used features first. A cycle's sine and cosine share their words.
{% import "store/views/_rows.sql" as rows with context %}
select cluster, coalesce(description, feature) as words, round(max(share), 2) as share
from {{ rows.derived("feature_use") }}
group by cluster, words
order by sum(max(items)) over (partition by words) desc, words, cluster
