-- One row per item, way of following csrl, and stretch of past periods: the most that could then have sold, and what did.
-- `sold_out` says that the sales stopped at that ceiling. `evidence` is the log likelihood ratio, of a shop that
-- follows csrl in this way over one that does not: the first cannot pass the ceiling, and meets it whenever demand would.
{% import "macros/staging.sql" as macros %}
{% import "macros/sums.sql" as sums %}
{# The logistic is close to the normal distribution, which DuckDB lacks. #}
{% macro chance_above(units) %}1 / (1 + exp(least(1.7 * ({{ units | sql }} - expected) / sqrt(variance), 50))){% endmacro %}
with limits as (
    select
        -- A shop that follows csrl still provides more on one day in twenty.
        0.05 as straying,
        -- Goods that are weighed meet a ceiling within half of this share.
        0.02 as loose_width,
        -- Forecasts err, so no outcome counts as rarer than this.
        0.005 as least_chance
),

issued as (
    select item, {{ macros.slot(timeline.by_period, "due") }} as due_t, order_date, {{ sums.exact("quantity") }} as units from remembered_orders group by all
),

lived as materialized (
    select
        forecasts.* exclude (supply, planned),
        t,
        if(netted.closed, 0, sold) as sold,
        pow((high - low) / 2.56, 2) as variance,
        -- An order that was issued after the forecast takes the place of the planned one.
        supply + coalesce(units, planned, 0) as came
    from (from remembered_forecasts where frequency = {{ frequency.name | text }} and expected is not null) as forecasts
    inner join (select t, date from calendar where t <= 0) using (date)
    inner join {% include "stage/anomalies/_netted.sql" %} as netted using (item, t)
    left join issued on forecasts.item = issued.item and t = due_t and order_date > origin
),

-- The shop provides each period's quantity; or it sells from what a run had in stock, expected and ordered.
periods_by_way as (
    select item, t, sold, expected, variance, 'quantity' as way, t as stretch, quantity as units from lived
    union all
    select
        item, t, sold, expected, variance, 'supply',
        coalesce(max(t) filter (came > 0) over so_far, min(t) over so_far),
        if(carries, sum(came - sold) over so_far + sold, came)
    from lived
    where came is not null
    window so_far as (partition by item, origin order by t)
),

stretches as (
    select
        item,
        way,
        coalesce(max(t) filter (sold > 0), min(t)) as last_sale,
        max(t) as until,
        round(arg_min(units, t), 6) as ceiling,
        {{ sums.exact("sold") }} as sold,
        {{ sums.exact("expected") }} as expected,
        {{ sums.exact("variance") }} + 1e-9 as variance
    from periods_by_way
    group by item, way, stretch
    having count(sold) = count(*) and ceiling > 0
),

compared as (
    select
        *,
        if(ceiling % 1 = 0 and sold % 1 = 0, 1, loose_width * ceiling) as width,
        abs(ceiling - sold) < width / 2 as sold_out,
        {{ chance_above("ceiling + width / 2") }} as passing,
        greatest({{ chance_above("ceiling - width / 2") }} - passing, least_chance) as meeting
    from stretches
    cross join limits
)

select
    item,
    way,
    last_sale,
    until,
    sold_out,
    not sold_out and sold < ceiling as left_over,
    case
        when sold_out then ln(1 + (1 - straying) * passing / meeting)
        when sold > ceiling then ln(straying)
        else 0
    end::decimal(18, 6) as evidence
from compared
