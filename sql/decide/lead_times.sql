-- One row per supplier whose deliveries may be late, and per item with a record of its own: how long they take, in days.
{% import "macros/sums.sql" as sums %}
with costs as (
    select shipper, item, label, has_record, coalesce(stock.supplied_by, stock.supplier) as supplier, lateness_cost
    from item_profiles
    inner join stock using (item, shipper)
    left join (select item, lateness_cost from orders) using (item)
),

named as (
    select shipper, -1 as profile, min(supplier) as supplier, null as item_key, count(*) as items,
        if(count(lateness_cost) > 0, {{ sums.exact("lateness_cost") }}, null) as lateness_cost
    from costs
    group by shipper
    union all
    select shipper, item, supplier, label, 1, lateness_cost from costs where has_record
)

select
    supplier, item_key, items, received as count, still_open as open_orders,
    round(columns(['promised', 'mean', 'low', 'median', 'high']), 2),
    round(on_time, 4) as on_time,
    lateness_cost
from named
inner join delay_profiles using (shipper, profile)
