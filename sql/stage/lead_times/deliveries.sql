-- One row per order and item of the last two years: the days by which it missed its promise, or has so far if it `is_open`.
-- With no date that was promised, the promise is the stated lead time, and then the next day for deliveries.
with limits as (
    select 2 * 365 as memory
),

terms as (
    select item, shipper, round(lead_time * {{ frequency.mean_days }})::integer as lead_days, delivery_days from stock
),

usual as (
    select shipper, quantile_disc(lead_days, 0.5) as lead_days, bit_or(delivery_days) as delivery_days from terms group by shipper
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

promised as (
    select
        lines.*,
        usual.shipper is not null as is_known,
        ordered + coalesce(terms.lead_days, usual.lead_days) as soonest,
        coalesce(terms.delivery_days, usual.delivery_days) as days,
        coalesce(due, soonest + if({{ frequency.daily }}, list_min([
            wait for wait in range(7) if days & (1 << ((isodow(soonest) - 1 + wait) % 7)) > 0
        ]), 0)::integer) as promise,
        coalesce(received > {{ today }}, true) as is_open,
        (if(is_open, {{ today }}, received) - promise)::integer as lateness
    from lines
    left join usual using (shipper)
    left join terms on own_item = terms.item
    cross join limits
    where coalesce(ordered, due - usual.lead_days) between {{ today }} - memory and {{ today }}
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
    end as fault
from promised
