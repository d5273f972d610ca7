-- One row per order and item of the last two years: the days by which it missed its promise, or has so far if it `is_open`.
-- With no date that was promised, the promise is the stated lead time, and then the next day for deliveries.
{% from "macros/ordering.sql" import due_day, patience, receipt_memory %}
with terms as (
    select item, shipper, lead_days, delivery_days from stock
),

usual as (
    select shipper, list(distinct lead_days) as stated, bit_or(delivery_days) as delivery_days from terms group by shipper
),

-- The item's own supplier is meant, unless the row names another.
lines as (
    select
        line,
        if(terms.shipper in (coalesce(name, terms.shipper), ''), item, null) as own_item,
        if(own_item is null, coalesce(name, ''), terms.shipper) as shipper,
        supplier_label, ordered, due, received, quantity
    from receipts
    left join terms using (item)
    where receipts.item is not null or name is not null or not exists (from receipts where item is not null)
{% if with_open_orders %}
    union all
    select null, item, shipper, null, ordered, if(ordered is null or shipper in (from dated_shippers), due, null), null, null
    from (from open_orders where quantity > 0 and coalesce(ordered, due) is not null)
    inner join terms using (item)
    where shipper in (select coalesce(name, terms.shipper, '') from receipts left join terms using (item))
{% endif %}
),

timed as (
    select
        lines.*,
        usual.shipper is not null as is_known,
        coalesce(received > {{ today }}, true) as is_open,
        -- A row that names no item was for those of its supplier whose lead time fits it best.
        coalesce(terms.lead_days, list_min([
            [if(coalesce(received > {{ today }}, true), -days, abs(received - ordered - days)), days] for days in stated
        ])[2]) as lead_days,
        coalesce(terms.delivery_days, usual.delivery_days) as delivery_days
    from lines
    left join usual using (shipper)
    left join terms on own_item = terms.item
),

promised as (
    select
        *,
        coalesce(due, {{ due_day("ordered", "lead_days", "delivery_days", frequency) }}) as promise,
        (if(is_open, {{ today }}, received) - promise)::integer as lateness
    from timed
    where coalesce(ordered, due - lead_days::integer) between {{ today }} - {{ receipt_memory }} and {{ today }}
),

worst as (
    select shipper, max(lateness) as latest from promised where not is_open and lateness <= {{ most_days_off }} group by shipper
)

select
    line,
    own_item as item,
    shipper,
    supplier_label,
    coalesce(ordered, promise) as ordered,
    promise,
    lateness,
    is_open,
    greatest(coalesce(quantity, 1), 1e-9) as quantity,
    case
        when received < ordered then 'backwards'
        when not is_known then 'unmatched'
        when abs(lateness) > {{ most_days_off }} then 'far_off'
        when is_open and lateness > {{ patience("lead_days", "latest", frequency) }} then 'forgotten'
    end as fault
from promised
left join worst using (shipper)
