-- One row per item and feed that could have failed for it: the item alone, and each group that it shares a key or an attribute with.
{% import "macros/staging.sql" as macros %}
with limits as (
    -- An item with rows in fewer of the slots is intermittent, so its silence says nothing.
    select 0.4 as regular_share
),

loaded as (
    select slot, count(*) over (order by slot desc) as slots_since
    from (select distinct {{ macros.slot(timeline) }} as slot from sales_dates where date <= {{ timeline.last_day }})
),

-- Most tables have a row for every item whenever they have any, and then there is nothing to look for.
with_gaps as materialized (
    select item, slots >= regular_share * slots_since as is_regular
    from (
        select item, min(slot) filter (known) as slot, count(distinct slot) as slots
        from (select item, demand is not null as known, {{ macros.slot(timeline) }} as slot from raw_sales where date <= {{ timeline.last_day }})
        group by item
    )
    inner join loaded using (slot)
    cross join limits
    where slots < slots_since
)

select 'item' as kind, label as name, item from with_gaps inner join item_keys using (item) where is_regular
{% for feed in inputs.feeds %}
union all
(
    select 'group' as kind, {{ macros.feed_name(feed) }} as name, item
    from raw_item_facts
    semi join sold_items using (item)
    left join with_gaps using (item)
    where {{ feed }} is not null
    -- A group needs two items, and one with gaps.
    qualify count(*) over (partition by {{ feed }}) > 1 and count(with_gaps.item) over (partition by {{ feed }}) > 0
)
{% endfor %}
