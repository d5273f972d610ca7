{# Reads a demand distribution: a list of quantiles at `levels` (csrl_duck/levels.py).
   Arguments are SQL expressions, and so is each result, with no subquery or UDF: any client can run it.
   csrl_duck/models/distribution.py does the same for arrays. #}
{% import "macros/cost.sql" as cost %}

{# Losses other than llc see each stretch between two levels as this many equally likely outcomes. #}
{% set parts = 4 %}

{% macro quantile_at(quantiles, level) -%}
    {% set q %}({{ _bracket(quantiles) }}::double[]){% endset %}
    {% set p = _bracket(level) %}
    (case
        when {{ p }} <= {{ levels[0] }} then {{ q }}[1]
        {% for i in range(1, levels | length) %}
        when {{ p }} < {{ levels[i] }} then {{ q }}[{{ i }}]
            + ({{ q }}[{{ i + 1 }}] - {{ q }}[{{ i }}]) * ({{ p }} - {{ levels[i - 1] }}) / {{ levels[i] - levels[i - 1] }}
        {% endfor %}
        when {{ p }} is not null then {{ q }}[-1]
    end)
{%- endmacro %}

{# The area under the quantile function, by the trapezium rule, which is exact here. #}
{% macro mean(quantiles) -%}
    {% set edges = (-levels[0],) + levels + (2 - levels[-1],) %}
    list_dot_product({{ _bracket(quantiles) }}::double[], [
        {% for i in range(levels | length) %}{{ (edges[i + 2] - edges[i]) / 2 }}, {% endfor %}
    ])
{%- endmacro %}

{# The quantity with the least expected cost. #}
{% macro best_quantity(quantiles, whole, over, under, loss, shape) -%}
    {% call _given(quantiles, whole, over, under) %}
        {% if loss == "llc" %}
            {% call _let("_ratio", "_given.under_cost / (_given.over_cost + _given.under_cost)") %}
                {% call _let("_quantile", quantile_at("_given.quantiles", "_ratio")) %}
                    greatest({{ _demand("_quantile") }}, 0)
                {% endcall %}
            {% endcall %}
        {% else %}
            {% call _let("_outcomes", _outcomes()) %}
                {% set convex = loss != "power" or (shape.s >= 1 and shape.t >= 1) %}
                greatest({{ _bisect(loss, shape) if convex else _search_everywhere(loss, shape) }}, 0)
            {% endcall %}
        {% endif %}
    {% endcall %}
{%- endmacro %}

{% macro expected_cost(quantiles, whole, quantity, over, under, loss, shape) -%}
    {% call _given(quantiles, whole, over, under, quantity) %}
        {% if loss == "llc" %}
            {{ _linear_cost() }}
        {% else %}
            {% call _let("_outcomes", _outcomes()) %}{{ _mean_cost("_given.quantity", loss, shape) }}{% endcall %}
        {% endif %}
    {% endcall %}
{%- endmacro %}


{# Naming values inside an expression #}

{% macro _bracket(expression) %}({{ expression | sql }}){% endmacro %}

{# Works `value` out once, and calls it `name` in the body. #}
{% macro _let(name, value) -%}
    list_transform([{{ value | sql }}], lambda {{ name | sql }}: {{ caller() }})[1]
{%- endmacro %}

{# Names the arguments as fields of `_given`, and gives NULL if one of them is. #}
{% macro _given(quantiles, whole, over, under, quantity="0") -%}
    list_transform([struct_pack(
        quantiles := {{ _bracket(quantiles) }}::double[],
        whole := {{ _bracket(whole) }}::boolean,
        over_cost := {{ _bracket(over) }}::double,
        under_cost := {{ _bracket(under) }}::double,
        quantity := {{ _bracket(quantity) }}::double
    )], lambda _given: case
        when _given.quantiles[1] + _given.over_cost + _given.under_cost + _given.quantity is not null
        then {{ caller() }}
    end)[1]
{%- endmacro %}

{# The demand that a value of the quantile function stands for. #}
{% macro _demand(value) %}if(_given.whole, floor({{ value | sql }} + 0.5), {{ value | sql }}){% endmacro %}


{# The expected linear cost, exactly #}

{# Between two levels demand is uniform, so its mean cost is the area under the cost curve over the stretch's width. #}
{% macro _linear_cost() -%}
    {% call _let("_q", "_given.quantiles") %}
        {% call _let("_area", _areas()) %}
            {{ levels[0] }} * {{ _cost_at("_q[1]") }} + {{ 1 - levels[-1] }} * {{ _cost_at("_q[-1]") }}
            {% for i in range(1, levels | length) %}
            + {{ levels[i] - levels[i - 1] }} * case
                when _q[{{ i + 1 }}] - _q[{{ i }}] > 1e-7 * (_q[{{ i }}] + _given.quantity)
                then (_area[{{ i + 1 }}] - _area[{{ i }}]) / (_q[{{ i + 1 }}] - _q[{{ i }}])
                else {{ _cost_at("_q[%d]" % i) }}
            end
            {% endfor %}
        {% endcall %}
    {% endcall %}
{%- endmacro %}

{% macro _cost_at(value) -%}
    {% set excess %}({{ _demand(value) }} - _given.quantity){% endset %}
    greatest(_given.under_cost * {{ excess }}, -_given.over_cost * {{ excess }})
{%- endmacro %}

{# The area under the cost curve from the quantity to each quantile: a triangle, or a staircase if demand is whole. #}
{% macro _areas() -%}
    {% set fraction %}if(_given.whole, _given.quantity - floor(_given.quantity), 0){% endset %}
    list_transform(_q, lambda _x:
        if({{ _demand("_x") }} > _given.quantity, _given.under_cost, -_given.over_cost) / 2 * (
            (_x - _given.quantity) * (_x - _given.quantity)
            - (_x - {{ _demand("_x") }}) * (_x - {{ _demand("_x") }})
            + {{ fraction }} * (1 - {{ fraction }})
        ))
{%- endmacro %}


{# Other losses, numerically #}

{% macro _outcomes() -%}
    list_concat(
        [{{ _demand("_given.quantiles[1]") }}],
        flatten(list_transform(range(1, {{ levels | length }}), lambda _i: list_transform(range({{ parts }}), lambda _part:
            {{ _demand("_given.quantiles[_i] + (_given.quantiles[_i + 1] - _given.quantiles[_i]) * (_part + 0.5) / %d" % parts) }}
        ))),
        [{{ _demand("_given.quantiles[-1]") }}]
    )
{%- endmacro %}

{# The expectation of the body, in which `_outcome` is demand. #}
{% macro _expected() -%}
    list_dot_product(list_transform(_outcomes, lambda _outcome: ({{ caller() }})::double), [
        {{ levels[0] }},
        {% for i in range(1, levels | length) %}{{ [(levels[i] - levels[i - 1]) / parts] * parts }}, {% endfor %}
        {{ 1 - levels[-1] }}
    ])
{%- endmacro %}

{% macro _mean_cost(quantity, loss, shape) -%}
    {% call _expected() %}
        {{ cost.overstock(quantity, "_outcome", "_given.over_cost", loss, shape) }}
        + {{ cost.shortage(quantity, "_outcome", "_given.under_cost", loss, shape) }}
    {% endcall %}
{%- endmacro %}

{# A cost that is not convex has many dips. The quantities tried do not depend on the prices, and that is why
   the cheapest never falls as shortage gets dearer. #}
{% macro _search_everywhere(loss, shape) -%}
    {% set tried %}
        list_sort(list_distinct(list_concat(_outcomes, list_transform(range(65), lambda _step:
            {{ _demand("_outcomes[1] + (_outcomes[-1] - _outcomes[1]) * _step / 64") }}))))
    {% endset %}
    {{ _cheapest(tried, loss, shape) }}
{%- endmacro %}

{# A convex cost is least where its slope changes sign, or at a whole number next to that. #}
{% macro _bisect(loss, shape) -%}
    {% set turning_point %}
        list_reduce(
            list_transform(range(2, 25), lambda _halvings: (_outcomes[-1] - _outcomes[1]) / pow(2, _halvings)),
            lambda _point, _step: _point - _step * sign({% call _expected() %}
                {{ cost.slope("_point", "_outcome", "_given.over_cost", "_given.under_cost", loss, shape) }}
            {% endcall %}),
            (_outcomes[1] + _outcomes[-1]) / 2
        )
    {% endset %}
    {% call _let("_turn", turning_point) %}
        if(_given.whole, {{ _cheapest("[floor(_turn), ceil(_turn)]", loss, shape) }}, _turn)
    {% endcall %}
{%- endmacro %}

{% macro _cheapest(quantities, loss, shape) -%}
    list_min(list_transform({{ quantities | sql }}, lambda _tried: [{{ _mean_cost("_tried", loss, shape) }}, _tried]))[2]
{%- endmacro %}
