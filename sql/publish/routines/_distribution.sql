{# PostgreSQL: what macros/distribution.sql does with lists, over rows. Each query needs the alias `_given`. #}
{% import "macros/cost.sql" as cost %}
{% from "macros/outcomes.sql" import demand, parts %}

{# The shared macros spell this type in DuckDB's way. #}
{% macro portable() %}{{ caller().replace("::double", "::float8") }}{% endmacro %}

{% macro stored_levels() %}('{ {{- levels | join(",") | sql -}} }'::float8[]){% endmacro %}

{% macro given(quantity="0") %}(select whole, over_cost, under_cost, {{ quantity | sql }} as quantity) as _given{% endmacro %}

{% macro refusing(name) -%}
    case when over_cost <= 0 or under_cost <= 0 then {{ postgres_schema | identifier }}.refuse('{{ name | sql }}: costs must be above 0.') else true end
{%- endmacro %}

{# One row per stretch between two levels, and for each tail. #}
{% macro stretches() -%}
(
    select array[low, high] as _ends, upper - lower as chance
    from unnest(
        quantiles[1] || quantiles, quantiles || quantiles[{{ levels | length }}], 0::float8 || {{ stored_levels() }}, {{ stored_levels() }} || 1::float8
    ) as edges (low, high, lower, upper)
) as stretches
{%- endmacro %}

{% macro outcomes() -%}
    select {{ demand("_ends[1] + (_ends[2] - _ends[1]) * (part - 0.5) / %d" % parts) }} as outcome, chance / {{ parts }} as chance
    from {{ given() }}, {{ stretches() }}, generate_series(1, {{ parts }}) as part
{%- endmacro %}

{% macro mean_cost(quantity, loss) -%}
    {% call portable() %}(
        select sum(chance * ({{ cost.overstock(quantity, "outcome", "over_cost", loss, shape) }} + {{ cost.shortage(quantity, "outcome", "under_cost", loss, shape) }}))
        from outcomes
    ){% endcall %}
{%- endmacro %}
