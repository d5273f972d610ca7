-- One row per item and last period of sale: the units that came onto its shelf, and those that are left at its start.
-- The oldest units leave first. So `used`, the units sold or expired since the count, says which are left.
{% import "macros/sums.sql" as sums %}
{% from "macros/ordering.sql" import never %}
with counted as (
    select
        item,
        stock_rows.on_hand as units,
        least(
            first_t - 1 + least(life_left, stock.shelf_life),
            -- A period counts if the batch lasts for half of it.
            if(expires > counts.counted_on, expiry.t - (2 * (expires - first_day + 1) < days)::integer, if(expires is null, null, first_t - 1)),
            {{ never }}
        ) as last_t,
        first_t
    from stock_rows
    inner join stock using (item)
    inner join stock_counts as counts using (item)
    left join (
        select t, first_day, last_day - first_day + 1 as days, unnest(range(first_day, last_day + 1, interval 1 day))::date as day
        from order_periods
    ) as expiry on expires = expiry.day
),

received as (
    select item, quantity as units, coalesce(t - 1 + shelf_life, {{ never }}) as last_t
    from (from awaited_orders where fate = 'received')
    inner join stock using (item)
    asof inner join order_periods on due <= last_day
),

shelved as (
    select item, last_t, {{ sums.exact("units") }} as came, sum(came) over (partition by item order by last_t) as up_to_it
    from (
        select item, units, last_t from counted where units > 0 and last_t >= first_t
        union all from received
        union all select item, 0, {{ never }} from stock_counts
    )
    group by item, last_t
),

-- A row below zero is units owed. If customers do not wait, it only corrects the item's other rows.
shortfalls as (
    select item, {% if config.stock.backorders %}-{{ sums.exact("least(units, 0)") }}{% else %}least(-{{ sums.exact("least(units, 0)") }}, {{ sums.exact("greatest(units, 0)") }}){% endif %} as units
    from counted
    where units is not null
    group by item
),

-- At least this many units are used: the shortfall and all sales, or all up to an expired batch and the sales after it.
uses as (
    select item, max(units) as used
    from (
        select item, {{ sums.exact("units") }} as units from (from shortfalls union all select item, units from sold_since) group by item
        union all
        select shelved.item, up_to_it + {{ sums.exact("coalesce(sold_since.units, 0)") }}
        from shelved
        left join sold_since on shelved.item = sold_since.item and t > last_t
        where last_t <= 0
        group by shelved.item, last_t, up_to_it
    )
    group by item
)

select item, last_t::integer as last_t, least(if({{ config.stock.backorders }} and last_t = {{ never }}, up_to_it - used, greatest(up_to_it - used, 0)), came) as units
from shelved
inner join uses using (item)
