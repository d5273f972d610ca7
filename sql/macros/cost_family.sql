{# The scalar cost macros that users call: `csrl.cost` and its two parts when stored, `csrl_cost` when registered.
   Neither calls another, since a stored macro would not find it in a file attached under an alias. #}
{% import "macros/cost.sql" as cost %}

{% macro define(kind, prefix, losses, loss, s, t, delta) -%}
{% set shape = {"s": "s" | sql, "t": "t" | sql, "delta": "delta" | sql} %}
{% set over, under = ("overstock", "over_cost"), ("shortage", "under_cost") %}
{% for name, sides in {"overstock_cost": [over], "shortage_cost": [under], "cost": [over, under]}.items() %}
create or replace {{ kind | sql }} {{ (prefix ~ name) | sql }}(
    quantity, actual, {% for _, price in sides %}{{ price | sql }}, {% endfor %}

    loss := {{ loss | text }}, s := {{ s | sql }}, t := {{ t | sql }}, delta := {{ delta | sql }}
) as case
    {% for _, price in sides %}
    when {{ price | sql }} <= 0 then error('{{ price | sql }} must be above 0.')
    {% endfor %}
    {% for each in losses %}
    when loss = {{ each | text }} then
        {% for side, price in sides %}
        {% if not loop.first %}+ {% endif %}{{ cost[side]("quantity", "actual", price, each, shape) }}
        {% endfor %}
    {% endfor %}
    else error('loss: ' || coalesce(loss, 'NULL') || {{ (" is unknown. Choose from: " ~ losses | join(", ") ~ ".") | text }})
end;
{% endfor %}
{%- endmacro %}
