-- One row per line of the orders' files. Keys are text, which a spreadsheet cannot round.
select
    order_id,
    replaces,
    supplier,
    [{% for key in run.keys %}keys[{{ key.name | lower | text }}], {% endfor %}] as keys,
    item_description as description,
    order_date,
    arrival_date,
    if(abs(issued_quantity / pack_size - round(issued_quantity / pack_size)) < 1e-6, round(issued_quantity / pack_size), null)::bigint as packs,
    pack_size,
    issued_quantity as order_quantity,
    unit_cost,
    round(issued_quantity * unit_cost, 9) as value
from {{ lines | identifier }}
inner join csrl_store.item_keys using (item)
where {{ "is_printed" | sql if lines == "new_lines" else "issued_quantity > 0" | sql }}
order by order_id{% for key in run.keys %}, try_cast(item_keys.keys[{{ key.name | lower | text }}] as {{ key.type | sql }}){% endfor %}, item_keys.label, order_date
