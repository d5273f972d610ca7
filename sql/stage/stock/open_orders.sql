-- One row per order that has not arrived, with the day on which it is due if that is known.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
{% if coming %}
select item, format('{} (due {})', item_keys.label, due) as label, {{ units.in_units(open_orders, "quantity", "quantity" | sql, "coalesce(pack_size, 1)") }} as quantity, due
from raw_open_orders as given
inner join item_keys on {{ macros.belongs(coming, "given", "item_keys") }}
left join stock using (item)
{% else %}
select item, label, on_order as quantity, null::date as due from stock where on_order > 0
{% endif %}
