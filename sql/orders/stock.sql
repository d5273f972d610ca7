-- One row per item and row of the stock table: its terms, with the defaults in place of empty cells.
{% import "staging/macros.sql" as macros %}
{% macro term(name, default) -%}
    coalesce({{ ("given." ~ name) | sql if name in settings.columns else settings[name] }}, {{ default }})::double
        as {{ name | sql }}
{%- endmacro %}
select
    item,
    {{ term("on_hand", none) }},
    {{ term("on_order", 0) }},
    {{ term("lead_time", 0) }},
    {{ term("review", horizon) }},
    {{ term("pack_size", 1) }},
    {{ term("minimum", 0) }},
    false{% for name in ("lead_time", "review") if name in settings.columns %} or given.{{ name | sql }} is null{% endfor %}

        as untimed
from item_keys
{% if side %}
inner join raw_stock as given on {{ macros.belongs(side, "given", "item_keys") }}
{% endif %}
