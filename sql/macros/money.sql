{# Revenue and margin, for the steps and for the stored macros. Arguments are SQL expressions. #}

{# What a unit too few costs at a period's price, or NULL if that is the item's own `under_cost`.
   `least` is NULL for an item whose costs do not follow its price. #}
{% macro period_under_cost(price, unit_cost, least, under_cost) -%}
    {% set margin %}greatest({{ price | sql }} - {{ unit_cost | sql }}, {{ least | sql }}){% endset %}
    case when abs({{ margin }} - {{ under_cost | sql }}) > 1e-9 * ({{ least | sql }} + {{ price | sql }}) then {{ margin }} end
{%- endmacro %}

{# Over several periods, a unit too few costs the item's `under_cost` plus this: each period counts by its demand. #}
{% macro extra_under_cost(period_under_cost, under_cost, expected) -%}
    {% set exact = "::decimal(38, 9)" | sql %}
    coalesce(
        sum((({{ period_under_cost | sql }} - {{ under_cost | sql }}) * {{ expected | sql }}){{ exact }})::float8
        / nullif(sum(({{ expected | sql }}){{ exact }})::float8, 0), 0
    )
{%- endmacro %}
