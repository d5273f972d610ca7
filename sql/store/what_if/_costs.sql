{# What the two what-ifs on costs share. #}
{% import "store/what_if/_dialect.sql" as db with context %}
{% set costs = ["over_cost", "under_cost", "over_factor", "under_factor"] | map("sql") | list %}

{# The CTEs up to `valid`: one row per item, with its costs and the arguments. #}
{% macro valid(function) -%}
asked as (
    select
        items.{{ db.column("item_key") }} as label,
        items.whole,
        items.over_cost as over_usual,
        items.under_cost as under_usual
        {% for name in costs + ["service_level" | sql] %}
        , {{ db.given(function, name) }}::float8 as asked_{{ name }}
        {% endfor %}
    from {{ db.view("items") }} as items
),

valid as (
    select * from asked
    where case
        {{ db.when_in_another_database() }}
        {% for name in costs %}
        when not (asked_{{ name }} > 0 and asked_{{ name }} < 'infinity'::float8)
            then {{ db.refuse("'what_if: %s is ' || asked_%s || ', and must be a number above 0.'" % (name, name)) }}
        {% endfor %}
        when not (asked_service_level > 0 and asked_service_level < 1)
            then {{ db.refuse("'what_if: service_level is ' || asked_service_level || ', and must be between 0 and 1, such as 0.95.'") }}
        {% for side in ["over", "under"] %}
        when asked_{{ side | sql }}_cost is not null and asked_{{ side | sql }}_factor is not null
            then {{ db.refuse("'what_if: give %s_cost or %s_factor, not both.'" % (side, side)) }}
        {% endfor %}
        when asked_service_level is not null
            and coalesce(asked_over_cost, asked_under_cost, asked_over_factor, asked_under_factor) is not null
            then {{ db.refuse("'what_if: give costs or a service_level, not both.'") }}
        else true
    end
)
{%- endmacro %}

{# From the CTE `today`, with its `quantiles`, `over_today` and `under_today`, to `chosen`. `held` is the periods for
   which a cost of holding is paid. #}
{% macro chosen(held="1") -%}
priced as (
    select
        *,
        coalesce(asked_over_cost * {{ held | sql }}, over_today * asked_over_factor, over_today) as over_new,
        coalesce(asked_under_cost, under_today * asked_under_factor, under_today) as under_new
    from today
),

-- A service level chooses the quantity as it does in the config, and today's costs price the result.
chosen as (
    select
        *,
        {{ db.best_quantity("coalesce((1 - asked_service_level)::decimal(18, 12)::float8, over_new)", "coalesce(asked_service_level, under_new)") }} as quantity_new
    from priced
)
{%- endmacro %}

{# The columns that follow the keys and the period. #}
{% macro outcome() -%}
    over_new as over_cost,
    under_new as under_cost,
    quantity_new as quantity,
    quantity_today as {{ db.column("quantity_today") }},
    {{ db.expected_cost("quantity_new", "over_new", "under_new") }} as expected_cost,
    cost_today as {{ db.column("expected_cost_today") }},
    {{ db.expected_cost("quantity_today", "over_new", "under_new") }} as {{ db.column("expected_cost_if_unchanged") }}
{%- endmacro %}
