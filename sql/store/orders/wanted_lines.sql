-- One row per line that should stand once the command is done, with the quantity that stands now.
-- The planner has the last word: an edited line keeps its quantity, whatever csrl proposes later for the same order.
{% from "store/orders/_terms.sql" import terms %}
{% set same_line %}
    new.label = old.label and new.supplier is not distinct from old.supplier and (new.order_date = old.order_date or not {{ run.made_daily }})
{% endset %}
with new as (
{% if edited %}
    from (from edited_lines where quantity is not null)
    {% if not names_orders %}
    -- A list is the whole of its suppliers' orders. What it leaves out is not ordered, unless that was issued before.
    union all by name
    select new.*, 0 as quantity
    from (from proposed_lines where proposed_quantity > 0) as new
    semi join edited_lines on new.supplier is not distinct from edited_lines.supplier
    anti join edited_lines using (label, order_date)
    anti join standing_lines as old on {{ same_line }}
    {% endif %}
{% else %}
    select *, proposed_quantity as quantity from proposed_lines where proposed_quantity is not null
{% endif %}
),

old as (
    from standing_lines
{% if edited and not names_orders %}
    semi join edited_lines on standing_lines.supplier is not distinct from edited_lines.supplier
{% endif %}
)

select
    if(new.label is null, old.supplier, new.supplier) as supplier,
    coalesce(new.order_date, old.order_date) as order_date,
{% for name in terms %}
    if(new.label is null, old.{{ name | sql }}, new.{{ name | sql }}{{ " - coalesce(listed, 0)" | sql if name in ("on_order", "stock_on_arrival") else "" | sql }}) as {{ name | sql }},
{% endfor %}
{% if edited %}
    coalesce(new.proposed_quantity, old.proposed_quantity, 0) as proposed_quantity,
    -- A row that was deleted from an order's file is no longer wanted. A day that has no column there is not meant.
    coalesce(new.quantity, if({{ names_orders }} and exists (from edits where coalesce(day = old.arrival_date, true)), 0, old.issued_quantity)) as issued_quantity,
{% else %}
    -- If csrl has no figure for an item now, its line stays. If it has one for another supplier or day, the line goes,
    -- unless the planner added it.
    new.label is null and (figured.label is null or old.proposed_quantity = 0) as stays,
    round(new.quantity + coalesce(listed, 0), 9) as with_listed,
    coalesce(with_listed, if(stays, old.proposed_quantity, 0)) as proposed_quantity,
    if(stays or new.label is not null and old.issued_quantity <> old.proposed_quantity, old.issued_quantity, coalesce(with_listed, 0)) as issued_quantity,
{% endif %}
    -- A cancelled order lends its terms to the file that issues it again, but nothing of it stands.
    if(old.status = 'issued', old.issued_quantity, null) as standing_quantity,
    if(old.status = 'issued', old.order_id, null) as standing_id,
    old.first_id,
    old.item as standing_item,
    old.order_date as standing_date,
    (new.order_date, new.arrival_date) <> (old.order_date, old.arrival_date) and new.label is not null and old.label is not null as has_moved
from new
full join old on {{ same_line }}
left join (select distinct label from new) as figured on old.label = figured.label
