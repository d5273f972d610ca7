-- One row: how a known column of the sales is kept, and how far into the future its values and its rows reach.
{% import "macros/staging.sql" as macros %}
with column_values as (
    select
        {{ c.in_sales }} as value,
        date <= {{ timeline.last_day }} as history,
        -- Today's first orders are not a plan.
        {{ macros.slot(timeline) }} as slot,
        slot between 1 and {{ timeline.last_slot }}
        and (demand is null or date > {{ timeline.as_of }}) as ahead
    from raw_sales
)

select
    {% if text %}
    false as marker,
    {% else %}
    -- A 1 on the days of a promotion, and nothing on the others.
    coalesce(bool_and(value = 1) filter (history), false)
    and count(value) filter (history) < count(*) filter (history) / 2 as marker,
    {% endif %}
    coalesce(max(slot) filter (ahead and value is not null), 0) as last_value,
    coalesce(max(slot) filter (ahead), 0) as last_row
from column_values
