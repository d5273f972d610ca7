-- Registers this run's items. `stored_items` gives each its number in the warehouse, which never changes.
create or replace temp table stored_items as
select
    arrived.item,
    coalesce(
        known.item,
        (select coalesce(max(item), 0) from csrl_store.item_keys)
            + row_number() over (partition by known.item is null order by arrived.item)
    )::integer as stored_item,
    arrived.label,
    map {
        {% for key in keys %}{{ key.name | lower | text }}: arrived.{{ key }}::varchar, {% endfor %}
    } as keys,
    known.keys as stored_keys
from {{ located("item_keys") }} as arrived
left join csrl_store.item_keys as known on known.label = arrived.label and known.grain = {{ run.grain | text }};

delete from csrl_store.item_keys
where item in (select stored_item from temp.main.stored_items where keys is distinct from stored_keys);

insert into csrl_store.item_keys
select stored_item, {{ run.grain | text }}, label, keys
from temp.main.stored_items
where keys is distinct from stored_keys
order by stored_item;
