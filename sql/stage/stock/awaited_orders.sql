-- One row per open order, with what has become of it: 'coming', 'undated', 'overdue', 'received' or 'given up'.
-- What was due between an earlier count and the origin is taken as received.
{% from "macros/ordering.sql" import due_day, patience %}
{% set checked_on %}greatest(counts.counted_on, {{ timeline.periods.last_day(timeline.origin_number) }}){% endset %}
select
    item,
    open_orders.label,
    quantity,
    due,
    -- Its lateness is measured as that of the supplier's receipts is.
    if(ordered is null or shipper in (from dated_shippers), due, {{ due_day("ordered", "lead_days", "delivery_days", frequency) }}) as promised,
    case
        when due is null then 'undated'
        when due > {{ checked_on }} then 'coming'
        when due > counts.counted_on then 'received'
        when {{ checked_on }} - due > {{ patience("lead_days", "latest", frequency) }} then 'given up'
        else 'overdue'
    end as fate
from open_orders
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
