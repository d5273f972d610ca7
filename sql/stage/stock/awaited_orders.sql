-- One row per open order, with what has become of it: 'coming', 'undated', 'overdue', 'received' or 'given up'.
-- What was due between an earlier count and the origin is taken as received.
with limits as (
    select
        {{ timeline.periods.last_day(timeline.origin_number) }} as origin_day,
        -- An order that has taken three times its lead time, and is two weeks late, is more likely lost than slow,
        -- unless its supplier has been as late before.
        2 as late_lead_times,
        14 as late_days
)

select
    item,
    open_orders.label,
    quantity,
    due,
    -- Its lateness is measured as that of the supplier's receipts is.
    if(ordered is null or shipper in (from dated_shippers), due, ordered + round(lead_time * {{ frequency.mean_days }})::integer) as promised,
    case
        when due is null then 'undated'
        when due > greatest(counts.counted_on, origin_day) then 'coming'
        when due > counts.counted_on then 'received'
        when greatest(counts.counted_on, origin_day) - due
            > greatest(late_days, late_lead_times * greatest(lead_time, 1) * {{ frequency.days }}, latest) then 'given up'
        else 'overdue'
    end as fate
from open_orders
cross join limits
left join stock using (item)
left join stock_counts as counts using (item)
left join (
{% if may_be_late %}
    select shipper, max(lateness) as latest from deliveries where fault is null and not is_open group by shipper
{% else %}
    select '' as shipper, 0 as latest
{% endif %}
) using (shipper)
where quantity > 0
