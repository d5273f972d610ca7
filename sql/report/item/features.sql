-- One row per detailed item and feature of its own model, the best first. A cycle's sine and cosine share their words.
{% import "store/views/_rows.sql" as rows with context %}
select place, coalesce(description, feature) as words
from {{ rows.stored("selected_features") }}
inner join detailed_items using (item)
group by place, words
order by place, min(rank), words
