-- One row per item known at this origin, with the slot at which its series starts, if it has one.
{% import "macros/staging.sql" as macros %}
with sold as (
    select item, {{ macros.slot(timeline) }} as slot
    from (select item, first_date as date from sold_items)
),

-- In the sales, a plan is a row with no demand. With no date either, it is a blank row of a wide sheet.
plan_rows as (
    select item, date from raw_sales where demand is null
    {% for _, side in inputs.plans if side.keys == inputs.keys %}
    union all
    select item_keys.item, plan.date
    from {{ side.table | identifier }} as plan
    inner join item_keys on {{ macros.belongs(side, "plan", "item_keys") }}
    where plan.date > {{ timeline.last_day }}
    {% endfor %}
),

planned as (
    select item, min(slot) filter (slot > 0) as slot
    from (select item, {{ macros.slot(timeline) }} as slot from plan_rows)
    where slot is null or slot <= {{ timeline.last_slot }}
    group by item
),

launched as (
    select item, listed, supplies, has_no_till, {{ macros.slot(timeline) }} as slot
    from (select item, listed, supplies, has_no_till, launch as date from raw_item_facts)
),

starts as (
    select
        item,
        case
            when has_no_till then null
            when sold.slot <= 0 then greatest(sold.slot, (select min(slot) from slots))
            when sold.slot > 0 then sold.slot
            -- An item that was launched long ago and never sold is not new.
            when launched.slot > {{ timeline.closing_slot(-frequency.quiet) }} then greatest(launched.slot, 1)
            else coalesce(planned.slot, if(item in (select item from lenders), 1, null))
        end as first_slot
    from launched
    left join sold using (item)
    left join planned using (item)
    where launched.listed or launched.supplies or sold.item is not null or planned.item is not null
)

select
    starts.item,
    slots.slot as first_slot,
    slots.slot is not null as forecast
from starts
left join slots on starts.first_slot = slots.slot
