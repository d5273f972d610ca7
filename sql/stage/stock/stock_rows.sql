-- One row per item and row of the stock table: its terms as given, with times in periods and quantities in units.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
{# A term is a column of the stock table or of the items table, or a constant. #}
{% macro term(name) %}{{ (cells[name][0] ~ "." ~ name) | sql if name in cells else settings[name] }}{% endmacro %}
{% set item_pack %}min({{ term("pack_size") }}::double) over (partition by item_keys.item){% endset %}
select
    item_keys.item,
    item_keys.label,
{% if "supplier" in cells %}
    nullif(trim({{ macros.key_text(cells.supplier[1], term("supplier")) }}), '') as supplier,
{% else %}
    {{ settings.supplier | text if settings.supplier else none }}::varchar as supplier,
{% endif %}
{% for name in settings.times %}
    ({{ units.in_periods(name, term(name), periods_per_unit) }})::double as {{ name | sql }},
{% endfor %}
{% for name in settings.quantities %}
    ({{ units.in_units(settings, name, term(name), item_pack) }})::double
    {%- if name not in cells and name != "minimum" %} * (row_number() over (partition by item_keys.item) = 1)::integer{% endif %} as {{ name | sql }},
{% endfor %}
    {{ "products.disagree" | sql if tables.products else false }} as products_disagree,
{% for name, type in {
    "pack_size": "double", "unit_cost": "double", "counted_on": "date", "expires": "date", "orderable": "boolean", "description": "varchar"
}.items() %}
    {{ term(name) }}::{{ type | sql }} as {{ name | sql }},
{% endfor %}
from item_keys
{% if tables.given %}
inner join raw_stock as given on {{ macros.belongs(tables.given, "given", "item_keys") }}
{% endif %}
{% if tables.products %}
left join (
    select {% for key in tables.products.keys %}{{ key }}, {% endfor %}
        {%- for field in tables.products.fields %}min({{ field }}) as {{ field }}, {% endfor %}

        false{% for field in tables.products.fields if field.column != 'description' %} or min({{ field }}) <> max({{ field }}){% endfor %} as disagree
    from raw_product_terms
    group by all
) as products on {{ macros.belongs(tables.products, "products", "item_keys") }}
{% endif %}
