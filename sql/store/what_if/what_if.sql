-- One row per item and future period: the best quantity at other costs, beside today's.
{% import "store/what_if/_dialect.sql" as db with context %}
{% import "store/what_if/_costs.sql" as shared with context %}
with {{ shared.valid("what_if") }},

today as (
    select
        valid.*,
        forecasts.date,
        forecasts.step,
        distributions.quantiles,
        over_usual as over_today,
        coalesce(forecasts.{{ db.column("period_under_cost") }}, under_usual) as under_today,
        forecasts.quantity as quantity_today,
        forecasts.expected_cost as cost_today
    from valid
    inner join {{ db.view("forecasts") }} as forecasts on valid.label = forecasts.{{ db.column("item_key") }}
    inner join {{ db.view("distributions") }} as distributions
        on valid.label = distributions.{{ db.column("item_key") }} and forecasts.step = distributions.step
),

{{ shared.chosen() }}

select {{ db.key_columns() }}chosen.date, chosen.step, {{ shared.outcome() }}
from {{ db.with_keys("chosen") }}
