-- One row: whether a past column is a level, such as a price, and not an amount, such as revenue.
-- A level is mostly the same in all of an item's rows of one period. A few hundred items are enough to tell.
{% import "macros/staging.sql" as macros %}
with periods as (
    select min({{ c.in_sales }}) = max({{ c.in_sales }}) as constant
    from raw_sales
    semi join (select item from sold_items order by item limit 300) using (item)
    where date <= {{ timeline.last_day }} and {{ c.in_sales }} <> 0
    group by item, {{ macros.slot(timeline.by_period) }}
    having count(*) > 1
)

select coalesce(avg(constant::integer) > 0.8, false) as level
from periods
