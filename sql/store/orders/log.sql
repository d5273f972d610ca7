-- Adds the new orders to the log, and retires the lines that they replace. Their files are not in place yet.
{% from "store/orders/_terms.sql" import terms %}
update csrl_store.order_log set status = 'replaced', retired_at = {{ now }}
where (order_id, item, order_date) in (select (standing_id, standing_item, standing_date) from {{ located("new_lines") }} where standing_id is not null);

insert into csrl_store.order_log by name
select
    order_id, first_id, replaces, 'issued' as status, supplier, order_date, proposed_quantity, issued_quantity,
    {{ terms | map("identifier") | list }}, {{ now }} as issued_at, file
from {{ located("new_lines") }}
left join {{ located("new_files") }} using (order_id)
where greatest(issued_quantity, proposed_quantity, standing_quantity) > 0 or is_printed
order by order_id, item, order_date;

insert into csrl_store.unfiled_orders by name from {{ located("new_files") }};
