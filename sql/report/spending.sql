-- One row per date and supplier of the planned purchases, the earliest first.
{% import "store/views/_rows.sql" as rows with context %}
with orders as (
    select
        order_date as date, supplier, count(*) as items,
        round(sum(order_quantity order by item), 6) as units, round(sum(value order by item), 2) as value
    from {{ rows.stored("planned_orders") }}
    where order_quantity > 0 and supplied_by is null
    group by all
)

select *, count(*) over () as rows from orders order by date, value desc nulls last, supplier limit {{ most }}
