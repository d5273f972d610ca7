-- The rows of a result table that has no items.
{% import "store/views/_rows.sql" as rows with context %}
select * exclude (run_id)
from {{ rows.stored(name) }}
order by all
