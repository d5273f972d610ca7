{# The what-ifs are written once, for DuckDB and for PostgreSQL. This is all that differs.
   In DuckDB a parameter replaces any unqualified column of its name, so such columns are qualified.
   Stored macros use `case`, never `if()`, which DuckDB 1.4 could not read. #}
{% import "macros/distribution.sql" as distribution %}
{% set in_postgres = postgres_schema is defined %}

{# DuckDB looks up a macro's tables in the caller's database, wherever the macro is stored. #}
{% macro view(name) -%}
    {% if in_postgres %}{{ postgres_schema | identifier }}.{{ name | sql }}
    {%- else %}query_table('"' || replace(coalesce(database, current_database()), '"', '""') || '".csrl.{{ name | sql }}'){% endif %}
{%- endmacro %}

{% macro given(function, name) %}({% if in_postgres %}{{ function | sql }}.{% endif %}{{ name | sql }}){% endmacro %}

{% macro refuse(message) %}{{ view("refuse") if in_postgres else "error" | sql }}({{ message | sql }}){% endmacro %}

{% macro when_in_another_database() -%}
    {% if not in_postgres %}
    when not exists (from {{ view("runs") }} as runs where runs.is_current and runs.started_at = {{ shape.started_at }})
        then error('what_if: this macro belongs to another database than the one in use. Name it: database := ''ALIAS''.')
    {% endif %}
{%- endmacro %}

{% macro scaled(quantiles, factor) -%}
    {% if in_postgres %}array(select each_value * {{ factor | sql }} from unnest({{ quantiles | sql }}) as each_value)
    {%- else %}list_transform({{ quantiles | sql }}, lambda _value: _value * {{ factor | sql }}){% endif %}
{%- endmacro %}

{% macro is_among(value, values) -%}
    {% if in_postgres %}{{ value }} = any({{ values }}){% else %}list_contains({{ values }}::varchar[], {{ value }}){% endif %}
{%- endmacro %}

{% macro best_quantity(over, under) -%}
    {% if in_postgres %}{{ view("best_quantity") }}(quantiles, whole, {{ over | sql }}, {{ under | sql }})
    {%- else %}{{ distribution.best_quantity("quantiles", "whole", over, under, shape.loss, shape) }}{% endif %}
{%- endmacro %}

{% macro expected_cost(quantity, over, under) -%}
    {% if in_postgres %}{{ view("expected_cost") }}(quantiles, whole, {{ quantity | sql }}, {{ over | sql }}, {{ under | sql }})
    {%- else %}{{ distribution.expected_cost("quantiles", "whole", quantity, over, under, shape.score, shape) }}{% endif %}
{%- endmacro %}

{# A result column, which gives way to a key of its name. #}
{% macro column(name) %}{{ result_name(name, keys) | identifier }}{% endmacro %}

{# The keys are joined last, so that none can be mistaken for a column on the way. #}
{% macro key_columns() %}{% for key in keys %}items.{{ key.name | identifier }}, {% endfor %}{% endmacro %}

{% macro with_keys(rows) %}
    {{- rows | sql }} inner join (select {{ key_columns() }}items.{{ column("item_key") }} from {{ view("items") }} as items) as items
    on {{ rows | sql }}.label = items.{{ column("item_key") }}
{%- endmacro %}
