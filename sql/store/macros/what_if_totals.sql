-- One row per item: the best quantity for demand summed over the first periods, at other costs, beside today's.
{% import "store/macros/_what_if.sql" as shared with context %}
create or replace macro csrl.what_if_totals({{ shared.parameters() }}, periods := null, database := null) as table
with {{ shared.priced() }},

span as (
    select case
        when wanted.span between 1 and {{ shape.horizon }} and wanted.span = floor(wanted.span) then wanted.span
        else error('what_if: periods is ' || wanted.span || ', and must be a whole number from 1 to {{ shape.horizon }}.')
    end as span
    from (select coalesce((periods)::double, {{ shape.horizon }}) as span) as wanted
),

{% if shape.carries_over %}
-- A holding cost is paid in each of the periods.
held as (
    select priced.* replace (
        over_today * span.span as over_today,
        over_new * span.span as over_new,
        case when asked_service_level is null then over_deciding * span.span else over_deciding end as over_deciding
    )
    from priced
    cross join span
),

{% endif %}
chosen as (
    select
        priced.*,
        sums.periods as periods_summed,
        sums.quantiles,
        {{ shared.best_quantity("today") }} as quantity_today,
        {{ shared.best_quantity("deciding") }} as quantity_new
    from {{ "held as priced" | sql if shape.carries_over else "priced" | sql }}
    inner join {{ shared.view("total_distributions") }} as sums on {{ shared.same_item("priced", "sums") }}
    inner join span on sums.periods = span.span
),

decided as (
    select *, {{ shared.expected_cost("quantity_today", "today") }} as cost_today
    from chosen
)

select
    {% for key in keys %}decided.{{ key | identifier }}, {% endfor %}
    periods_summed as periods,
    {{ shared.outcome() }}
from decided;

comment on macro table csrl.what_if_totals is 'The best quantity for each item over several periods together, at other costs or a service level, beside today''s.';
