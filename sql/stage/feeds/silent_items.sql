-- One row per item of a store whose sales have been unknown for two weeks, up to the origin. It may have closed, so nothing is ordered.
{% import "macros/staging.sql" as macros %}
{% import "stage/feeds/_verdicts.sql" as said with context %}
with limits as (
    -- A late feed is usually mended sooner.
    select 14 as held_after_days
),

members as materialized (
    select 'all items' as name, item from items
{% for feed in inputs.feeds %}
    union all
    select {{ macros.feed_name(feed) }}, item from raw_item_facts where {{ feed }} is not null
{% endfor %}
),

-- Rows that go on with an empty demand are as silent as none. One item's may only say that it is out of stock.
last_known as (
    select name, max(last_sold_t) as last_t
    from (select item, max(t) as last_sold_t from item_sales where sold is not null group by item)
    inner join members using (item)
    group by name
    having count(*) > 1
),

-- A store that has closed counts as selling 0, so only `outages` has it.
silent_feeds as (
    select name, min(slot) as since from last_known inner join slots on t > last_t and t <= 0 and not closed group by name
    union all
    select name, since from outages where kind = 'group' and until = 0
),

silent as (
    select item, arg_min(name, (since, name)) as name, min(since) as since, 0 as until
    from silent_feeds
    inner join members using (name)
    group by item
)

select item, name, slots.date as since
from silent
inner join slots on silent.since = slot
cross join limits
semi join (from items where state <> 'ended') using (item)
where (1 - since) * {{ timeline.grain.frequency.days }} >= held_after_days and not {{ said.any_of("silent.item", ["open", "real"]) }}
