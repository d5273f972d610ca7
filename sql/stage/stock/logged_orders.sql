-- One row per line of the order log that was placed before this run's order, and may not have come when the stock was counted.
-- A line for the date of this run's order is left out, as that order would replace it.
-- `received` says that it has come early: the count has risen since its issue, by just what it and those before it bring.
-- A line that is due has come, unless its supplier is known to be late at times, and the count lacks its units.
{% import "macros/sums.sql" as sums %}
{% macro gone_since_count(lines) %}
    -- Sold, alone or in a kit, or sent to another place.
    select item, order_id, {{ sums.exact("units") }} as units
    from (
        select lines.item, order_id, sold * draws.units as units
        from {{ lines | sql }} as lines
        inner join (from draws where transfers = 0) as draws using (item)
        inner join (select item as seller, sold, last_day from item_sales inner join order_periods using (t)) using (seller)
        where last_day > counted_then and last_day <= counted_now
        union all
        select lines.item, lines.order_id, sent.quantity
        from {{ lines | sql }} as lines
        inner join (from remembered_orders inner join (select item, source from stock) using (item)) as sent on lines.item = source
        where sent.order_date > counted_then and sent.order_date <= counted_now
    )
    group by item, order_id
{% endmacro %}
with limits as (
    -- Counts drift, so this share of the line may be unaccounted for.
    select 0.1 as slack
),

earlier as materialized (
    select
        item,
        order_id,
        quantity,
        due,
        lines.counted_on as counted_then,
        counts.counted_on as counted_now,
        stock.on_hand - lines.on_hand as rise,
        lines.on_order as on_order_then,
        if(received_on < counted_now, received_on, due) as shelved_on,
        -- Waste would pass for a missing delivery.
        {{ counted }} and shelf_life is null and not perishes and received_on is null and (
            lead_time_spread > 0 or item in (select item from receipts where item is not null)
            or shipper in (select coalesce(name, '') from receipts)
        ) as may_be_late
    from remembered_orders as lines
    inner join stock using (item)
    inner join stock_counts as counts using (item)
    inner join schedule using (item)
    inner join order_periods on placed = t
    where order_date < first_day
),

risen as materialized (
    from earlier where shelved_on > counted_now and counted_then < counted_now and rise > 0
),

brought as (
    select risen.item, risen.order_id, {{ sums.exact("others.quantity") }} as units
    from risen
    inner join earlier as others using (item)
    where others.shelved_on > risen.counted_then and (others.due, others.order_id) <= (risen.due, risen.order_id)
    group by all
),

latest as materialized (
    from (from earlier where may_be_late and counted_then <= counted_now)
    qualify row_number() over (partition by item order by order_id desc, due desc) = 1
),

-- All that was on order with the latest line is on the shelf, or gone, or still out.
still_out as (
    select item, on_order_then + quantity - rise - coalesce(gone.units, 0) as units
    from latest
    left join ({{ gone_since_count("latest") }}) as gone using (item, order_id)
),

-- The newest lines are the likeliest to be out.
late as (
    select item, order_id, due
    from earlier
    inner join still_out using (item)
    cross join limits
    qualify may_be_late and sum(quantity) over (partition by item order by due desc, order_id desc) <= units + slack * quantity
)

select
    item,
    order_id,
    quantity,
    due,
    counted_now as counted_on,
    (abs(rise + coalesce(gone.units, 0) - brought.units) <= slack * quantity) is true as received
from earlier
cross join limits
left join ({{ gone_since_count("risen") }}) as gone using (item, order_id)
left join brought using (item, order_id)
left join late using (item, order_id, due)
where shelved_on > counted_now or late.item is not null
