-- One row per item and future period: the best quantity at other costs, beside today's.
{% import "store/macros/_what_if.sql" as shared with context %}
create or replace macro csrl.what_if({{ shared.parameters() }}, database := null) as table
with {{ shared.priced() }},

decided as (
    select
        priced.*,
        today.date,
        today.step,
        distributions.quantiles,
        today.quantity as quantity_today,
        today.expected_cost as cost_today,
        {{ shared.best_quantity("deciding") }} as quantity_new
    from priced
    inner join {{ shared.view("forecasts") }} as today on {{ shared.same_item("priced", "today") }}
    inner join {{ shared.view("distributions") }} as distributions
        on today.step = distributions.step and {{ shared.same_item("today", "distributions") }}
)

select
    {% for key in keys %}decided.{{ key | identifier }}, {% endfor %}
    decided.date,
    decided.step,
    {{ shared.outcome() }}
from decided;

comment on macro table csrl.what_if is 'The best quantity for each item and period at other costs, or at a service level, beside today''s.';
