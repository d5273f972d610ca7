-- One row per row of the past deliveries, and item that it may be for. `name` is its supplier's, if it gives one.
{% import "macros/staging.sql" as macros %}
{% macro column(name, type) %}{{ fields.get(name) }}::{{ type | sql }}{% endmacro %}
{% set supplier = macros.key_text(fields.supplier) if "supplier" in fields else "null::varchar" | sql %}
with lines as (
    select
        row_number() over () as line,
        {% for key in (side.keys if side else ()) %}{{ key }}, {% endfor %}
        nullif(trim({{ supplier }}), '') as supplier_label,
        nullif({{ macros.name_of(supplier) }}, '') as name,
{% for name in ("ordered", "due", "received") %}
        {{ column(name, "date") }} as {{ name | sql }},
{% endfor %}
        {{ column("quantity", "double") }} as quantity
    {{ "from raw_receipts" | sql if fields else "limit 0" | sql }}
)

select line, supplier_label, name, ordered, due, received, quantity, {{ "bought.item" | sql if side else "null::integer" | sql }} as item
from lines
{% if side %}
-- A row that does not say for which place it was is a purchase, and no transfer.
left join (
    from item_keys
    semi join stock_rows using (item)
    anti join (from item_links where is_kit or {{ inputs.links.place not in side.keys }}) using (item)
) as bought on {{ macros.belongs(side, "lines", "bought") }}
{% endif %}
