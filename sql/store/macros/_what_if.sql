{# What the two what-if macros share. Their parameters replace any unqualified column of the same name,
   so all columns are qualified. Stored macros use `case`, never `if()`, which DuckDB 1.4 could not read. #}
{% import "macros/distribution.sql" as distribution %}

{% macro parameters() -%}
    over_cost := null, under_cost := null, over_factor := null, under_factor := null, service_level := null
{%- endmacro %}

{# DuckDB looks up a macro's tables in the caller's database, wherever the macro is stored. #}
{% macro view(name) -%}
    query_table('"' || replace(coalesce(database, current_database()), '"', '""') || '".csrl.{{ name | sql }}')
{%- endmacro %}

{% macro same_item(left, right) -%}
    {% for key in keys %}
    {{ left | sql }}.{{ key | identifier }} is not distinct from {{ right | sql }}.{{ key | identifier }}{% if not loop.last %} and{% endif %}

    {% endfor %}
{%- endmacro %}

{# The CTEs up to `priced`: one row per item, with its costs today and as asked. #}
{% macro priced() -%}
asked as (
    select
        {% for key in keys %}items.{{ key | identifier }}, {% endfor %}
        items.whole,
        items.over_cost as over_today,
        items.under_cost as under_today,
        {% for name in ["over_cost", "under_cost", "over_factor", "under_factor", "service_level"] %}
        ({{ name | sql }})::double as asked_{{ name | sql }},
        {% endfor %}
    from {{ view("items") }} as items
),

valid as (
    from asked
    where case
        when not exists (from {{ view("runs") }} as runs where runs.is_current and runs.started_at = {{ shape.started_at }})
            then error('what_if: this macro belongs to another database than the one in use. Name it: database := ''ALIAS''.')
        {% for name in ["over_cost", "under_cost", "over_factor", "under_factor"] %}
        when not (asked_{{ name | sql }} > 0 and isfinite(asked_{{ name | sql }}))
            then error('what_if: {{ name | sql }} is ' || asked_{{ name | sql }} || ', and must be a number above 0.')
        {% endfor %}
        when not (asked_service_level > 0 and asked_service_level < 1)
            then error('what_if: service_level is ' || asked_service_level || ', and must be between 0 and 1, such as 0.95.')
        {% for side in ["over", "under"] | map("sql") %}
        when asked_{{ side }}_cost is not null and asked_{{ side }}_factor is not null
            then error('what_if: give {{ side }}_cost or {{ side }}_factor, not both.')
        {% endfor %}
        when asked_service_level is not null
            and coalesce(asked_over_cost, asked_under_cost, asked_over_factor, asked_under_factor) is not null
            then error('what_if: give costs or a service_level, not both.')
        else true
    end
),

priced as (
    select
        *,
        coalesce(asked_over_cost, over_today * asked_over_factor, over_today) as over_new,
        coalesce(asked_under_cost, under_today * asked_under_factor, under_today) as under_new,
        -- A service level chooses the quantity as it does in the config, and today's costs price the result.
        coalesce(round(1 - asked_service_level, 12), over_new) as over_deciding,
        coalesce(asked_service_level, under_new) as under_deciding
    from valid
)
{%- endmacro %}

{% macro best_quantity(costs) -%}
    {{ distribution.best_quantity("quantiles", "whole", "over_" ~ costs, "under_" ~ costs, loss, shape) }}
{%- endmacro %}

{% macro expected_cost(quantity, costs) -%}
    {{ distribution.expected_cost("quantiles", "whole", quantity, "over_" ~ costs, "under_" ~ costs, shape.score, shape) }}
{%- endmacro %}

{# The columns that follow the keys and the period, from the CTE `decided`. #}
{% macro outcome() -%}
    over_new as over_cost,
    under_new as under_cost,
    quantity_new as quantity,
    quantity_today,
    {{ expected_cost("quantity_new", "new") }} as expected_cost,
    cost_today as expected_cost_today,
    {{ expected_cost("quantity_today", "new") }} as expected_cost_if_unchanged
{%- endmacro %}
