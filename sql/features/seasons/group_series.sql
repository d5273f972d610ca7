-- One row per group of items and past period: its demand, as the mean of its items' demand over their own means.
{% import "macros/sums.sql" as sums %}
with limits as (
    select
        -- Demand is winsorised at this multiple of the item's mean, so that one order cannot make a group's season.
        20 as largest_index,
        -- A sale of this multiple of both its item's mean sale and any other item's is that item's affair. It counts as the next.
        3 as lone_spike,
        -- A smaller group says nothing that its items do not.
        3 as fewest_items
),

known as not materialized (
    select item, t, demand from series where t between {{ 1 - frequency.seasons }} and 0 and demand is not null and not capped and not lent
),

-- A slow item is mostly noise, so each counts by the share of periods in which it sells.
means as (
    select item, {{ sums.exact("demand") }} / count(*) as mean, count_if(demand > 0) / count(*) as weight
    from known
    group by item
    having mean > 0
),

totals as (
    select group_number, t, {{ sums.exact("weighted") }} as total, {{ sums.exact("weight") }} as weight, max(weighted, 2) as largest
    from (select *, weight * least(demand / mean, largest_index) as weighted from known inner join means using (item) cross join limits)
    inner join memberships using (item)
    where group_number in (
        select group_number from memberships semi join means using (item) group by all having count(*) >= (select fewest_items from limits)
    )
    group by group_number, t
)

select group_number, t, (total - if(largest[1] > lone_spike * greatest(largest[2], 1), largest[1] - coalesce(largest[2], 1), 0)) / weight as demand
from totals
cross join limits
