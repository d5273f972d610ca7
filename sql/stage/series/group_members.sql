-- One row per grouping of `forecast.groups`, and the total, and item: the name of its group.
{% import "macros/staging.sql" as macros %}
select 'total' as grouping, 'total' as group_name, item from items
{% if inputs.links.place %}
-- One product's places, whose errors a warehouse must add up. This grouping is not shown.
union all
select '', concat_ws(' / ', ''{% for key in inputs.keys if key != inputs.links.place %}, {{ key }}{% endfor %}), item
from item_keys
semi join items using (item)
{% endif %}
{% for fields in panel.groups %}
union all
select
    {{ fields | map(attribute="name") | join(" / ") | text }},
    concat_ws(' / '{% for field in fields %}, coalesce({{ macros.key_text(field) }}, '(none)'){% endfor %}),
    item
from raw_item_facts
semi join items using (item)
{% endfor %}
