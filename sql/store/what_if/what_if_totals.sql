-- One row per item: the best quantity for demand summed over the first periods, at other costs, beside today's.
{% import "store/what_if/_dialect.sql" as db with context %}
{% import "store/what_if/_costs.sql" as shared with context %}
{% import "macros/money.sql" as money %}
{% set period_under_cost %}forecasts.{{ db.column("period_under_cost") }}{% endset %}
{% set held = "sums.periods" if shape.carries_over else "1" %}
with {{ shared.valid("what_if_totals") }},

span as (
    select wanted.span
    from (select coalesce({{ db.given("what_if_totals", "periods") }}::float8, {{ shape.horizon }}) as span) as wanted
    where case
        when wanted.span between 1 and {{ shape.horizon }} and wanted.span = floor(wanted.span) then true
        else {{ db.refuse("'what_if: periods is ' || wanted.span || ', and must be a whole number from 1 to %d.'" % shape.horizon) }}
    end
),

promotions as (
    select valid.label, {{ money.extra_under_cost(period_under_cost, "under_usual", "forecasts.expected") }} as extra
    from valid
    inner join {{ db.view("forecasts") }} as forecasts on valid.label = forecasts.{{ db.column("item_key") }}
    inner join span on forecasts.step <= span.span
    group by valid.label
),

today as (
    select
        valid.*,
        sums.periods as periods_summed,
        {{ held | sql }} as periods_held,
        sums.quantiles,
        over_usual * {{ held | sql }} as over_today,
        under_usual + extra as under_today
    from valid
    inner join promotions on valid.label = promotions.label
    inner join {{ db.view("total_distributions") }} as sums on valid.label = sums.{{ db.column("item_key") }}
    inner join span on sums.periods = span.span
),

{{ shared.chosen("periods_held") }},

compared as (
    select *, {{ db.expected_cost("quantity_today", "over_today", "under_today") }} as cost_today
    from (select *, {{ db.best_quantity("over_today", "under_today") }} as quantity_today from chosen) as chosen
)

select {{ db.key_columns() }}periods_summed as periods, {{ shared.outcome() }}
from {{ db.with_keys("compared") }}
