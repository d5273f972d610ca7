-- One row per feature set of the comparison and size: how many items had that many features.
{% import "store/views/_rows.sql" as rows with context %}
select method, features, count(*) as items
from {{ rows.stored("comparison_sizes") }}
group by method, features
order by method, features
