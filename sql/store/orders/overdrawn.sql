-- One row per item of which the planner's quantities would send more than its place has, and more than csrl proposed.
{% import "store/views/_rows.sql" as rows with context %}
with lines as (
    select
        supplied_by_item as label,
        sum(order_quantity) as proposed,
        -- What the user's open orders list has left already.
        sum(coalesce(wanted.issued_quantity, standing.issued_quantity, order_quantity) - coalesce(listed, 0)) as sent
    from (
        -- A place with no count has no date, and any transfer that was issued to it stands.
        select item, coalesce(order_date, standing_date) as order_date, order_quantity, supplied_by_item
        from {{ rows.stored("orders") }}
        left join (select item, min(order_date) as standing_date from standing_lines group by item) using (item)
        where supplied_by_item is not null
    )
    left join (select item, order_date, issued_quantity from wanted_lines) as wanted using (item, order_date)
    left join standing_lines as standing using (item, order_date)
    group by supplied_by_item
)

select format('{} ({:.10g} of {:.10g})', label, sent, on_hand)
from lines
inner join proposed_lines using (label)
where sent > greatest(on_hand, proposed) + 1e-6
order by label
