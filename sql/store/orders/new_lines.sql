-- One row per line of the orders to issue: those of each supplier whose wanted lines are not just what stands.
-- A line for none is kept if it withdraws an earlier one, or if the planner struck it out.
with lines as (
    from wanted_lines where greatest(issued_quantity, proposed_quantity, standing_quantity) > 0 or standing_id is not null
),

orders as (
    select
        supplier as name,
        (select coalesce(max(order_id), 0) from csrl_store.order_log) + row_number() over (order by supplier) as order_id,
        max(standing_id) as replaces,
        arg_max(first_id, standing_id) as first_of_those
    from lines
    group by supplier
    having bool_or(issued_quantity is distinct from standing_quantity or has_moved and issued_quantity > 0)
)

select
    lines.* replace (coalesce(first_of_those, order_id) as first_id),
    order_id,
    replaces,
    greatest(issued_quantity, standing_quantity) > 0 or {{ run.made_daily }} as is_printed
from lines
inner join orders on supplier is not distinct from name
