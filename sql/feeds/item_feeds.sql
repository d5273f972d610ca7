-- One row per item and feed that could have failed for it: the item alone, and each group that it shares a key or an attribute with.
{% import "staging/macros.sql" as macros %}
with loaded as (
    select slot, count(*) over (order by slot desc) as slots_since
    from (select distinct {{ macros.slot(timeline) }} as slot from sales_dates where date <= {{ timeline.last_day }})
),

-- Most tables have a row for every item whenever they have any, and then there is nothing to look for.
with_gaps as materialized (
    select item, slots >= 0.4 * slots_since as regular
    from (
        select item, min(slot) filter (known) as slot, count(distinct slot) as slots
        from (select item, demand is not null as known, {{ macros.slot(timeline) }} as slot from raw_sales where date <= {{ timeline.last_day }})
        group by item
    )
    inner join loaded using (slot)
    where slots < slots_since
)

select 'item' as kind, label as name, item from with_gaps inner join item_keys using (item) where regular
{% for feed in feeds %}
union all
(
    select 'group' as kind, {{ macros.feed_name(feed) }} as name, item
    from raw_item_facts
    semi join sold_items using (item)
    left join with_gaps using (item)
    where {{ feed }} is not null
    qualify count(*) over (partition by {{ feed }}) > 1 and count(regular) over (partition by {{ feed }}) > 0
)
{% endfor %}
