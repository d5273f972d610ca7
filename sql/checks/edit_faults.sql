-- One row per line of the planner's file that cannot be issued, and why.
with faults as (
    select written, case when len(labels) > 1 then 'ambiguous' when label is null and quantity is not null then 'unknown' end as kind
    from edits
    union all
    select written, case
        when not quantity between 0 and {{ most }} then 'impossible'
        when is_unclear then 'unclear'
        when quantity is null and greatest(proposed_quantity, issued_quantity) > 0 then 'empty'
        when count(*) over (partition by label, order_date) > 1 then 'twice'
    end
    from edited_lines
    union all
    select day::varchar, 'day'
    from edits
    anti join edited_lines using (line, day)
    where label is not null and quantity > 0 and day > {{ run.origin }}
    union all
    select order_id::varchar, 'no_order' from edits anti join csrl_store.order_log using (order_id) where order_id is not null
    union all
    select order_id::varchar, 'past'
    from standing_lines
    group by order_id
    having max(arrival_date) <= {{ run.origin }} or bool_or(received_on is not null)
)

select distinct kind, written as example, 1 as count from faults where kind is not null
