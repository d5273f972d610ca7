{# What a forecast cost, as csrl_duck/cost.py has it. Arguments are SQL expressions; any NULL makes the cost NULL. #}

{% macro overstock(quantity, actual, over, loss, shape) -%}
    {{ _charge(quantity, actual, over, loss, shape.s, shape.delta) }}
{%- endmacro %}

{% macro shortage(quantity, actual, under, loss, shape) -%}
    {{ _charge(actual, quantity, under, loss, shape.t, shape.delta) }}
{%- endmacro %}

{# The derivative of overstock + shortage by the quantity, for a loss that is convex. #}
{% macro slope(quantity, actual, over, under, loss, shape) -%}
    {% set error %}(({{ quantity | sql }}) - ({{ actual | sql }})){% endset %}
    case
        when {{ error }} > 0 then {{ _price(over, loss) }} * {{ _steepness(error, loss, shape.s, shape.delta) }}
        when {{ error }} < 0 then -{{ _price(under, loss) }} * {{ _steepness(error, loss, shape.t, shape.delta) }}
        else 0
    end
{%- endmacro %}

{# The cost of `high` exceeding `low`. greatest(excess, 0) would price a missing actual at nothing. #}
{% macro _charge(high, low, price, loss, exponent, delta) -%}
    {% set excess %}(({{ high | sql }})::double - ({{ low | sql }})::double){% endset %}
    ({{ _price(price, loss) }} * case
        when {{ excess }} <= 0 then 0
        {% if loss == "llc" %}
        else {{ excess }}
        {% elif loss == "smooth_l1" %}
        when {{ excess }} < {{ delta }} then {{ excess }} * {{ excess }} / (2 * {{ delta }})
        else {{ excess }} - {{ delta }} / 2
        {% elif loss == "power" %}
        else pow({{ excess }}, {{ exponent }})
        {% else %}
        else {{ excess }} * {{ excess }}
        {% endif %}
    end)
{%- endmacro %}

{# `nc` ignores the price, unless there is none. #}
{% macro _price(price, loss) -%}
    {% if loss == "nc" %}(1 + 0 * ({{ price | sql }})::double){% else %}({{ price | sql }})::double{% endif %}
{%- endmacro %}

{% macro _steepness(error, loss, exponent, delta) -%}
    {% if loss == "smooth_l1" %}
        least(abs({{ error }}) / {{ delta }}, 1)
    {% elif loss == "power" %}
        {{ exponent }} * pow(abs({{ error }}), {{ exponent }} - 1)
    {% else %}
        2 * abs({{ error }})
    {% endif %}
{%- endmacro %}
