{# The list `quantiles` under an override's `factor` and `extra`. Extra units are uniform within ±35%, which is a standard deviation of a fifth. #}
{% macro altered(quantiles) -%}
    list_transform({{ quantiles | sql }}, lambda value, place: value * factor + extra * [
        {% for level in levels %}{{ 0.65 + 0.7 * level }}, {% endfor %}
    ][place])
{%- endmacro %}
