{# Finds the cheapest quantity numerically, for distribution.sql, from the `_given` and `_outcomes` of outcomes.sql. #}
{% import "macros/cost.sql" as cost %}
{% from "macros/outcomes.sql" import demand, expected, let, mean_cost %}

{# A convex cost is least where its slope changes sign, or at a whole number next to that. #}
{% macro bisect(loss, shape) -%}
    {% set turning_point %}
        list_reduce(
            list_transform(range(2, 25), lambda _halvings: (_outcomes[-1] - _outcomes[1]) / pow(2, _halvings)),
            lambda _point, _step: _point - _step * sign({% call expected() %}
                {{ cost.slope("_point", "_outcome", "_given.over_cost", "_given.under_cost", loss, shape) }}
            {% endcall %}),
            (_outcomes[1] + _outcomes[-1]) / 2
        )
    {% endset %}
    {% call let("_turn", turning_point) %}
        case when _given.whole then {{ _cheapest("[floor(_turn), ceil(_turn)]", loss, shape) }} else _turn end
    {% endcall %}
{%- endmacro %}

{# Any other cost may have many dips, so every outcome is tried, and an even grid. These do not depend on the prices,
   which is why the cheapest never falls as shortage gets dearer. #}
{% macro try_everywhere(loss, shape) -%}
    {% set quantities %}
        list_distinct(list_concat(_outcomes, list_transform(range(65), lambda _step:
            {{ demand("_outcomes[1] + (_outcomes[-1] - _outcomes[1]) * _step / 64") }})))
    {% endset %}
    {{ _cheapest(quantities, loss, shape) }}
{%- endmacro %}

{% macro _cheapest(quantities, loss, shape) -%}
    list_min(list_transform({{ quantities | sql }}, lambda _tried: [{{ mean_cost("_tried", loss, shape) }}, _tried]))[2]
{%- endmacro %}
