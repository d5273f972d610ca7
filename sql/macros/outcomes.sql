{# Expectations over a distribution, for distribution.sql. All but `let` go inside a call of `given`.
   There is no if() here: in a macro that DuckDB 2 stored, DuckDB 1 cannot run it. #}
{% import "macros/cost.sql" as cost %}

{# Losses other than llc see each stretch between two levels as this many equally likely outcomes. #}
{% set parts = 4 %}

{# Works `value` out once, and calls it `name` in the body. #}
{% macro let(name, value) -%}
    list_transform([{{ value | sql }}], lambda {{ name | sql }}: {{ caller() }})[1]
{%- endmacro %}

{# Names the arguments as fields of `_given`, and gives NULL if one is missing.
   The quantiles stay out of it, since a lambda that uses a struct copies the lists in it for every element. #}
{% macro given(quantiles, whole, over, under, quantity="0") -%}
    list_transform([struct_pack(
        whole := ({{ whole | sql }})::boolean,
        over_cost := ({{ over | sql }})::double,
        under_cost := ({{ under | sql }})::double,
        quantity := ({{ quantity | sql }})::double,
        known := ({{ quantiles | sql }}) is not null
    )], lambda _given: case
        when _given.known and _given.over_cost + _given.under_cost + _given.quantity is not null then {{ caller() }}
    end)[1]
{%- endmacro %}

{# The demand that a value of the quantile function stands for. #}
{% macro demand(value) -%}
    case when _given.whole then floor({{ value | sql }} + 0.5) else {{ value | sql }} end
{%- endmacro %}

{# The expected linear cost, exactly. Between two levels the quantile function is uniform,
   so the mean cost there is the area under the cost curve over the stretch's width. #}
{% macro linear_cost(quantiles) -%}
    {% set edges = (0.0,) + levels + (1.0,) %}
    list_dot_product(
        list_transform(
            list_zip({{ quantiles }}[:1] || {{ quantiles }}, {{ quantiles }} || {{ quantiles }}[-1:]),
            lambda _ends: {{ stretch_cost() }}
        ),
        [{% for i in range(levels | length + 1) %}{{ edges[i + 1] - edges[i] }}, {% endfor %}]
    )
{%- endmacro %}

{# The mean linear cost between `_ends[1]` and `_ends[2]`. #}
{% macro stretch_cost() -%}
    case
        when _ends[2] - _ends[1] > 1e-7 * (_ends[1] + _given.quantity)
        then ({{ _area("_ends[2]") }} - {{ _area("_ends[1]") }}) / (_ends[2] - _ends[1])
        else {{ _price("_ends[1]") }} * ({{ demand("_ends[1]") }} - _given.quantity)
    end
{%- endmacro %}

{% macro _price(value) -%}
    case when {{ demand(value) }} > _given.quantity then _given.under_cost else -_given.over_cost end
{%- endmacro %}

{# The area under the cost curve from the quantity to a value: a triangle, or a staircase if demand is whole. #}
{% macro _area(value) -%}
    {% set x, q = value | sql, "_given.quantity" | sql %}
    {% set rounding %}({{ x }} - floor({{ x }} + 0.5)){% endset %}
    {{ _price(x) }} / 2 * (({{ x }} - {{ q }}) * ({{ x }} - {{ q }}) + case
        when _given.whole then ({{ q }} - floor({{ q }})) * (ceil({{ q }}) - {{ q }}) - {{ rounding }} * {{ rounding }}
        else 0
    end)
{%- endmacro %}

{# The list that the macros below know as `_outcomes`. #}
{% macro outcomes(quantiles) -%}
    list_transform(list_concat(
        {{ quantiles }}[:1],
        flatten(list_transform(list_zip({{ quantiles }}[:-2], {{ quantiles }}[2:]), lambda _ends: [
            {% for part in range(parts) %}_ends[1] + (_ends[2] - _ends[1]) * {{ (part + 0.5) / parts }}, {% endfor %}
        ])),
        {{ quantiles }}[-1:]
    ), lambda _value: {{ demand("_value") }})
{%- endmacro %}

{# The expectation of the body, in which `_outcome` is demand. #}
{% macro expected() -%}
    list_dot_product(list_transform(_outcomes, lambda _outcome: ({{ caller() }})::double), [
        {{ levels[0] }},
        {% for i in range(1, levels | length) %}{{ [(levels[i] - levels[i - 1]) / parts] * parts }}, {% endfor %}
        {{ 1 - levels[-1] }}
    ])
{%- endmacro %}

{% macro mean_cost(quantity, loss, shape) -%}
    {% call expected() %}
        {{ cost.overstock(quantity, "_outcome", "_given.over_cost", loss, shape) }}
        + {{ cost.shortage(quantity, "_outcome", "_given.under_cost", loss, shape) }}
    {% endcall %}
{%- endmacro %}
