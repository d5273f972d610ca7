-- One row per item and stretch of slots in which its demand is unknown, unless the user says that any of it is real.
-- A store that has closed really sold nothing, unless the user says that it is open. So did an item past its end.
{% import "stage/feeds/_verdicts.sql" as said with context %}
with members as (
    select kind, name, item from item_feeds
    union all
    select 'all', 'all items', item from sold_items
)

select item, kind, name, since, until, open_slots, sign
from outages
inner join members using (kind, name)
inner join slots on since = slot
inner join raw_item_facts as facts using (item)
where (facts.last_date <= slots.date + {{ frequency.days }}) is not true
    and not {{ said.any_of("members.item", ["real"]) }}
    and (not has_closed or {{ said.any_of("members.item", ["open"]) }})
