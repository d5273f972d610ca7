-- One row per item in the stock: all that decides when it can be ordered, and when that arrives.
-- Items that agree in all of it share a `timing`. `shut` lists the periods for most of which its supplier is shut.
{% import "macros/staging.sql" as macros %}
{% from "macros/ordering.sql" import every_day %}
{% macro weekdays(column) %}{{ column | sql if frequency.daily else every_day }}{% endmacro %}
with shut_days as (
    select distinct supplier, unnest(range(first_day, last_day + 1, interval 1 day))::date as day
    from (select distinct supplier, shipper, source is null as is_bought from stock)
    inner join supplier_closures on name is null and is_bought or {{ macros.name_of("name") }} = shipper
),

shut_periods as (
    select supplier, t
    from shut_days
    asof inner join order_periods on day <= last_day
    where t > 0
    group by supplier, t, first_day, last_day
    having 2 * count(*) > last_day - first_day + 1
),

terms as (
    select
        item,
        lead_time::integer as lead_time,
        review::integer as review,
        {{ weekdays("order_days") }} as order_days,
        {{ weekdays("delivery_days") }} as delivery_days,
        coalesce(shut, []) as shut
    from stock
    left join (select supplier as name, list(t order by t) as shut from shut_periods group by supplier)
        on supplier is not distinct from name
)

select *, min(item) over (partition by lead_time, review, order_days, delivery_days, shut) as timing from terms
