-- One row per item and future period: demand, the best quantity and the money at other prices, beside the plan's.
-- The price acts on a forecast only as a factor. This works that out again, as features/spillovers and
-- features/seasons/period_effects.sql do for a scenario. Changes of price are logarithms.
{% import "store/what_if/_dialect.sql" as db with context %}
{% import "macros/money.sql" as money %}
{% import "macros/plans.sql" as plans %}
{% macro given(name) %}{{ db.given("what_if_price", name) }}{% endmacro %}
{% macro of(table, names) %}{% for name in names.split() %}, {{ table | sql }}.{{ db.column(name) }} as {{ name | sql }}{% endfor %}{% endmacro %}
{% macro on_item(table) %}{{ db.view(table) }} as {{ table | sql }} on asked.label = {{ table | sql }}.{{ db.column("item_key") }}{% endmacro %}
{# How far a change gets within the bounds of a response, which may have been passed already. #}
{% macro within(change, bounds) -%}
    {% set low, high = (bounds ~ "_least") | sql, (bounds ~ "_most") | sql %}
    (least(greatest({{ change | sql }}, {{ low }}), {{ high }}) - least(greatest(0, {{ low }}), {{ high }}))
{%- endmacro %}
{% set label %}items.{{ db.column("item_key") }}{% endset %}
with asked as (
    select
        {{ label }} as label, items.whole, items.over_cost as over_usual, items.under_cost as under_usual, periods.step,
        case
            when periods.date < {{ given("first_date") }}::date or periods.date > {{ given("last_date") }}::date then 1
            when {{ given("item_keys") }} is not null and not {{ db.is_among(label, given("item_keys")) }} then 1
            else coalesce({{ given("factor") }}::float8, 1)
        end as price_factor
    from {{ db.view("items") }} as items
    inner join (select forecasts.{{ db.column("item_key") }}, forecasts.date, forecasts.step from {{ db.view("forecasts") }} as forecasts) as periods
        using ({{ db.column("item_key") }})
),

valid as (
    select * from asked
    where case
        {{ db.when_in_another_database() }}
        when not exists (select 1 from {{ db.view("price_responses") }} as responses)
            then {{ db.refuse("'what_if_price: the run knew of no selling price that changes demand. Set sales.price, and run again.'") }}
        when not (price_factor > 0 and price_factor < 'infinity'::float8)
            then {{ db.refuse("'what_if_price: factor is ' || price_factor || ', and must be a number above 0, such as 0.9.'") }}
        else true
    end
),

planned as (
    select
        asked.*, forecasts.date, distributions.quantiles as planned_quantiles
        {{ of("forecasts", "price expected quantity revenue margin") }}
        {{ of("elasticities", "own rivals after_cut rival_group") }}
        {{ of("price_responses", "unit_cost least_under_cost weight discount earlier_discount own_least own_most rivals_least rivals_most dip dip_most") }},
        -- What rivals and later periods see of the change.
        case when price_responses.{{ db.column("discount") }} is null then 0 else ln(price_factor) end as change
    from valid as asked
    inner join {{ on_item("forecasts") }} and asked.step = forecasts.step
    inner join {{ on_item("distributions") }} and asked.step = distributions.step
    left join {{ on_item("price_responses") }} and asked.step = price_responses.step
    left join {{ on_item("elasticities") }}
),

spilt as (
    select
        *,
        (sum((weight * change)::decimal(38, 9)) over rivalry)::float8 - weight * change as of_others,
        (sum(weight::decimal(38, 9)) over rivalry)::float8 - weight as others_weight,
        greatest(greatest(earlier_discount, max(discount - change) over just_before, 0) - greatest(discount - change, 0), 0) as new_dip
    from planned
    window
        rivalry as (partition by rival_group, step),
        just_before as (partition by label order by step rows between {{ plans.dip_periods(shape.frequency == "day") }} preceding and 1 preceding)
),

effects as (
    select
        *,
        price * price_factor as new_price,
        exp(
            case when own_most is null then 0 else coalesce(own, 0) * {{ within("ln(price_factor)", "own") }} end
            + case when others_weight > 1e-6 * (1 + weight) then coalesce(rivals, 0) * {{ within("of_others / others_weight", "rivals") }} else 0 end
            - case when dip is null or discount is null then 0 else coalesce(after_cut, 0) * (least(new_dip, dip_most) - least(dip, dip_most)) end
        ) as demand_factor
    from spilt
),

tried as (
    select
        *,
        {{ db.scaled("planned_quantiles", "demand_factor") }} as quantiles,
        coalesce({{ money.period_under_cost("new_price", "unit_cost", "least_under_cost", "under_usual") }}, under_usual) as under_new
    from effects
)

select
    {{ db.key_columns() }}tried.date, tried.step
{% for name, value in {
    "price": "new_price",
    "expected": "tried.expected * demand_factor",
    "quantity": db.best_quantity("over_usual", "under_new"),
    "revenue": "tried.expected * demand_factor * new_price",
    "margin": "tried.expected * demand_factor * (new_price - tried.unit_cost)",
}.items() %}
    , {{ value | sql }} as {{ db.column(name) }}, tried.{{ name | sql }} as {{ db.column(name ~ "_today") }}
{% endfor %}
    , tried.label as {{ db.column("item_key") }}
from {{ db.with_keys("tried") }}
