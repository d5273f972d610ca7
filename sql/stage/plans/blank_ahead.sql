-- One row: whether a known column is 0 on most dates after the last sale, as a crowd is between matches.
-- It was then written before the sales, and may show when nothing will sell. A price that comes with each sale is not so.
{% import "macros/staging.sql" as macros %}
with last_sale as (
    select {{ macros.slot(timeline, "max(date)") }} as last_slot from raw_sales where demand is not null
),

{% set keys = c.plan.keys if c.plan else ["item" | sql] %}
later as (
    select {% for key in keys %}{{ key }}, {% endfor %}slot - last_slot as ahead, max(abs(value)) > 0 as is_on
    from (
        select *, {{ macros.slot(timeline) }} as slot, {{ c.in_plan or c.in_sales }} as value
        from {{ (c.plan.table if c.plan else "raw_sales") | identifier }}
    )
    cross join last_sale
    where slot > last_slot and value is not null
    group by all
),

owners as (
    select
        count_if(is_on) as dates_on,
        -- A list of events says that nothing is on for the dates that it leaves out.
        {{ ("greatest(max(ahead), %d)" % timeline.last_slot if c.unplanned_is_zero else "count(*)") | sql }} as dates
    from later
    group by {{ keys | map(attribute="column", default="item") | join(", ") | sql if keys else "()" | sql }}
)

-- A future of nothing but zeros may be a placeholder. It counts only in a table of plans in which nothing at all is on.
select coalesce(sum(dates_on) < sum(dates) filter (dates_on > 0) / 2, {{ c.plan is not none }} and count(*) > 0) as blank_ahead
from owners
