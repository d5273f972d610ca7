{# Reads a demand distribution: a list of quantiles at `levels` (csrl_duck/levels.py).
   Arguments are SQL expressions, and so is each result, with no subquery or UDF: any client can run it.
   `quantiles` may not be a subquery. csrl_duck/models/distribution.py does the same for arrays. #}
{% from "macros/outcomes.sql" import demand, given, let, linear_cost, mean_cost, outcomes %}
{% from "macros/search.sql" import bisect, try_everywhere %}

{% macro quantile_at(quantiles, level) -%}
    {% set q, p = _doubles(quantiles), "(%s)" % level %}
    {% set stored %}('[{{ levels | join(",") | sql }}]'::double[]){% endset %}
    {% set reached %}len(list_filter({{ stored }}, lambda _level: _level <= {{ p | sql }})){% endset %}
    {% call let("_at", reached) %}case
        when {{ p | sql }} <= {{ levels[0] }} then {{ q }}[1]
        when {{ p | sql }} < {{ levels[-1] }} then {{ q }}[_at] + ({{ q }}[_at + 1] - {{ q }}[_at])
            * ({{ p | sql }} - {{ stored }}[_at]) / ({{ stored }}[_at + 1] - {{ stored }}[_at])
        when {{ p | sql }} is not null then {{ q }}[-1]
    end{% endcall %}
{%- endmacro %}

{# Six significant digits of the largest quantile. DuckDB stores such decimals in two fifths of the space. #}
{% macro shortened(quantiles) -%}
    list_transform({{ quantiles | sql }}, lambda _value: round(
        _value, greatest(0, 5 - floor(log10(greatest(({{ quantiles | sql }})[-1], 1e-12))))::integer
    ))
{%- endmacro %}

{# The area under the quantile function, by the trapezium rule, which is exact here. #}
{% macro mean(quantiles) -%}
    {% set edges = (-levels[0],) + levels + (2 - levels[-1],) %}
    list_dot_product({{ _doubles(quantiles) }}, [
        {% for i in range(levels | length) %}{{ (edges[i + 2] - edges[i]) / 2 }}, {% endfor %}
    ])
{%- endmacro %}

{# The quantity with the least expected cost. #}
{% macro best_quantity(quantiles, whole, over, under, loss, shape) -%}
    {% if loss == "llc" %}
        {% set ratio %}({{ under | sql }})::double / (({{ over | sql }})::double + ({{ under | sql }})){% endset %}
        {% call given(quantiles, whole, over, under, quantile_at(quantiles, ratio)) %}
            greatest({{ demand("_given.quantity") }}, 0)
        {% endcall %}
    {% else %}
        {% set convex = loss != "power" or (shape.s >= 1 and shape.t >= 1) %}
        {% call given(quantiles, whole, over, under) %}
            {% call let("_outcomes", outcomes(_doubles(quantiles))) %}
                greatest({{ bisect(loss, shape) if convex else try_everywhere(loss, shape) }}, 0)
            {% endcall %}
        {% endcall %}
    {% endif %}
{%- endmacro %}

{% macro expected_cost(quantiles, whole, quantity, over, under, loss, shape) -%}
    {% call given(quantiles, whole, over, under, quantity) %}
        {% if loss == "llc" %}
            {{ linear_cost(_doubles(quantiles)) }}
        {% else %}
            {% call let("_outcomes", outcomes(_doubles(quantiles))) %}
                {{ mean_cost("_given.quantity", loss, shape) }}
            {% endcall %}
        {% endif %}
    {% endcall %}
{%- endmacro %}

{% macro _doubles(list) %}(({{ list | sql }})::double[]){% endmacro %}
