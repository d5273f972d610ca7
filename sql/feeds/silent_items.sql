-- One row per item whose sales have been unknown for two weeks, up to the origin. Its store may have closed, so nothing is ordered.
{% import "feeds/_verdicts.sql" as said with context %}
{% set silent_days = 14 %}
with without_rows as (
    select item, name, since from outages inner join item_feeds using (kind, name) where kind = 'group' and until = 0
),

-- Rows that go on with an empty demand are as silent as none.
without_demand as (
    select item, min(slot) as since
    from (select item, max(t) as last_known from item_sales where sold is not null group by item having last_known < 0)
    inner join slots on t > last_known and t <= 0 and not closed
    group by item
),

silent as (
    select item, coalesce(arg_min(name, (since, name)) filter (name is not null), min(label)) as name, min(since) as since, 0 as until
    from (from without_rows union all by name from without_demand)
    inner join item_keys using (item)
    group by item
)

select item, name, slots.date as since
from silent
inner join slots on silent.since = slot
semi join (from items where state <> 'ended') using (item)
where (1 - since) * {{ timeline.grain.frequency.days }} >= {{ silent_days }} and not {{ said.any_of("silent.item", ["open", "real"]) }}
