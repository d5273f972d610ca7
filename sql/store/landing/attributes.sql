-- One row per attribute of the current run's items, in the config's order.
{% import "store/views/_rows.sql" as rows with context %}
select attribute, 'attribute_' || position, type
from {{ rows.stored("item_attributes") }}
group by attribute, position, type
order by position
