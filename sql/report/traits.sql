-- One row per attribute, and per key if there are several: its value for each listed item, in the list's order.
{% import "store/views/_rows.sql" as rows with context %}
with given as (
    select item, attribute as name, value, position, type <> 'VARCHAR' as is_number
    from {{ rows.stored("item_attributes") }}
    where lower(attribute) not in ({{ key_names | map("lower") | map("text") | list }})
    {% for name in key_names if key_names | length > 1 %}
    union all
    select item, {{ name | text }}, keys[{{ name | lower | text }}], {{ -loop.revindex }}, false from csrl_store.item_keys
    {% endfor %}
)

select name, is_number, list(value order by place) as item_values
from (select distinct name, position, is_number from given)
cross join (select item, place from listed_items)
left join given using (item, name, position, is_number)
group by name, position, is_number
order by position
