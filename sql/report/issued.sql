-- One row per order in the log, the newest first. Its status is that of the lines that still stand, if any do.
{% import "store/views/_rows.sql" as rows with context %}
select
    order_id,
    min(supplier) as supplier,
    min(replaces) as replaces,
    min(order_date) as date,
    arg_min(status, list_position(['open', 'due', 'received', 'cancelled', 'replaced'], status)) as status,
    count(distinct item) filter (issued_quantity > 0) as items,
    count_if(issued_quantity <> proposed_quantity)::integer as edits,
    round(sum(value order by item, order_date), 2) as value
from {{ rows.derived("order_log") }}
group by order_id
order by order_id desc
limit {{ most }}
