{# How known-ahead columns act on demand. Import these `with context`. #}

{# Log demand is linear in this. For the selling price it is the logarithm, so that the slope is an elasticity. #}
{% macro regressor(known) -%}
    {% if known == panel.price %}ln(if({{ known }} > 0, {{ known }}, null)){% else %}{{ known }}{% endif %}
{%- endmacro %}

{# A promotion leaves a dip for this many periods. #}
{% macro dip_periods(daily) %}{{ 7 if daily else 1 }}{% endmacro %}

{# From an effect on log demand to a factor. No plan is believed to change demand by more than e^4, or 55 times. #}
{% macro factor(log_effect) -%}
    exp(least(greatest({{ log_effect }}, -4), 4))
{%- endmacro %}
