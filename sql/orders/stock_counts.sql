-- One row per item with a stock figure: its stock once `start` periods after the origin have passed.
-- An earlier count is brought up to the origin. A later one moves the start, and may leave only a share of a period.
{% import "macros/sums.sql" as sums %}
{% macro share_after(day) %}least((last_day - {{ day | sql }}) / (last_day - first_day + 1), 1){% endmacro %}
{% set origin_day %}(select last_day from order_periods where t = 0){% endset %}
with counts as (
    select item, on_hand, coalesce(counted_on, {{ origin_day }}) as counted_on from stock where on_hand is not null
),

earlier as (
    from counts where counted_on < {{ origin_day }}
),

moves as (
    select item, -sold * {{ share_after("counted_on") }} as units
    from earlier
    inner join item_sales using (item)
    inner join order_periods using (t)
    where last_day > counted_on
    union all
    select item, quantity
    from earlier
    inner join open_orders using (item)
    where due > counted_on and due <= {{ origin_day }}
),

since as (
    select item, {{ sums.exact("units") }} as units from moves group by item
)

select
    item,
    counted_on,
    greatest(t - 1, 0) as start,
    if(t > 0, {{ share_after("counted_on") }}, 1) as first_share,
{% if backorders %}
    on_hand + coalesce(since.units, 0) as units
{% else %}
    greatest(greatest(on_hand, 0) + coalesce(since.units, 0), 0) as units
{% endif %}
from counts
asof inner join order_periods on counted_on < last_day
left join since using (item)
