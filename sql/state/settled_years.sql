-- The rows of item_years that a refresh can reach, each with the sum of demand from it to the settled period.
with rest_of_year as (
    select
        item,
        t,
        sum(units / shift) over backwards as total,
        count(units) over backwards as known
    from item_levels
    semi join item_digests using (item)
    where t between {{ -since - frequency.year }} and {{ -since }}
    window backwards as (partition by item order by t desc rows unbounded preceding)
)

select * replace (t + {{ since }} as t)
from (from rest_of_year where t + {{ since }} <= {{ reach + panel.horizon - frequency.year }})
inner join item_years using (item, t)
