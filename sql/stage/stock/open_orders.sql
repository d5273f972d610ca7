-- One row per order that has not arrived, with the day on which it is due if that is known.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
{% from "macros/ordering.sql" import due_day %}
{% if coming %}
{% macro date(name) %}{{ ("given." ~ name) | sql if coming.has(name) else "null::date" | sql }}{% endmacro %}
{% set due %}coalesce({{ date("due") }}, {{ due_day(date("ordered"), "lead_days", "delivery_days", frequency) }}){% endset %}
select
    item,
    format('{} (due {})', item_keys.label, coalesce(({{ due }})::varchar, 'on no date')) as label,
    {{ units.in_units(open_orders, "quantity", "quantity" | sql, "coalesce(pack_size, 1)") }} as quantity,
    {{ due }} as due,
    {{ date("ordered") }} as ordered
from raw_open_orders as given
inner join item_keys on {{ macros.belongs(coming, "given", "item_keys") }}
left join stock using (item)
{% else %}
select item, label, on_order as quantity, null::date as due, null::date as ordered from stock where on_order > 0
{% endif %}
