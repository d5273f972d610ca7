-- One row per item and period forecast: the units that each driver adds. `csrl.drivers` gives what is left to the remainder.
{% import "macros/sums.sql" as sums %}
{% set own_drivers = (
    "level", "trend", "not on sale", "weekday", "day of month", "season", "length of period", "after a promotion", "rivals",
    "usual promotions", "seen once", "overrides", "remainder"
) %}
{% macro driver_of(known) %}{{ (known.name ~ (" (plan)" if known.name in own_drivers else "")) | text }}{% endmacro %}
with periods as materialized (
    select
        item,
        step,
        date,
        expected,
        model_expected,
        -- What is expected if last year's one season or peak does not come again.
        least(otherwise, model_expected) as ordinary,
        closed or step < first_t or (step > last_t) is true as idle,
        ln(coalesce(lift, 1)) as log_lift,
{% if features.effects %}
        coalesce(parts::double[], []) as parts,
        coalesce(holiday_name, feast_name) as named,
        feast_name,
{% else %}
        []::double[] as parts,
        null::varchar as named,
        null::varchar as feast_name,
{% endif %}
    from (select item, step, date, expected, model_expected from forecasts)
    inner join items using (item)
    inner join (select t as step, closed from calendar) using (step)
    left join (select item, t as step, otherwise from precedents) using (item, step)
    left join (select item, t as step, lift from model_distributions) using (item, step)
{% if features.effects %}
    left join (select item, t as step, parts from period_effects where t > 0) using (item, step)
    inner join (select country, t as step, holiday_name, feast_name from calendar_terms) using (country, step)
{% endif %}
),

effects as (
    select *, coalesce(list_sum(parts), 0) + log_lift as log_effect, exp(log_effect) as effect from periods
),

-- The level and the trend are a straight line through what the models forecast, with the effects taken out.
moments as (
    select
        item,
{% for name, value in {
    "weight": "effect", "steps": "effect * step", "squares": "effect * step * step", "units": "ordinary",
    "products": "ordinary * step", "scatter": "ordinary * ordinary / effect"
}.items() %}
        {{ sums.exact("least(%s, 1e18)" % value) }} as {{ name | sql }},
{% endfor %}
        count(*) as periods
    from effects
    where not idle
    group by item
),

lines as (
    select
        item,
        products - steps * units / weight as covariance,
        covariance / nullif(greatest(squares - steps * steps / weight, 0), 0) as steepest,
        -- A slope counts only as far as the line fits.
        if(periods > 2, steepest * least(covariance * steepest / nullif(greatest(scatter - units * units / weight, 0), 0), 1), 0) as fitted,
        coalesce(fitted, 0) as slope,
        (units - slope * steps) / weight as level
    from moments
),

-- Effects multiply, so their joint units are shared out by their logarithms.
bases as (
    select
        *,
        if(idle, 0, greatest(level + slope * step, 0) * if(abs(log_effect) < 1e-9, 1, (effect - 1) / log_effect)) as unit
    from effects
    left join lines using (item)
),

listed as (
    select item, step, date, list_filter([
        {'driver': 'level', 'units': coalesce(level, 0)},
        {'driver': 'trend', 'units': if(idle, 0, slope * step)},
        {'driver': 'not on sale', 'units': if(idle, -level, 0)},
        {'driver': 'weekday', 'units': unit * parts[1]},
        {'driver': 'day of month', 'units': unit * parts[2]},
        {'driver': feast_name, 'units': if(feast_name = named, 0, unit * parts[3])},
        {'driver': named, 'units': unit * (if(feast_name = named, parts[3], 0) + parts[4] + parts[5])},
        {'driver': 'season', 'units': unit * (parts[6] + if(named is null, parts[3] + parts[4] + parts[5], 0))},
        {'driver': 'length of period', 'units': unit * parts[7]},
{% for known in panel.known %}
        {'driver': {{ driver_of(known) }}, 'units': unit * parts[{{ 7 + loop.index }}]},
{% endfor %}
        {'driver': 'after a promotion', 'units': unit * parts[{{ 8 + panel.known | length }}]},
        {'driver': 'rivals', 'units': unit * parts[{{ 9 + panel.known | length }}]},
        {'driver': 'usual promotions', 'units': unit * log_lift},
        {'driver': 'seen once', 'units': model_expected - ordinary},
        {'driver': 'overrides', 'units': expected - model_expected}
    ], lambda part: part.driver is not null and (
        part.driver = 'level' or abs(part.units) > if(part.driver = 'overrides', 0, 0.002 * model_expected)
    )) as parts,
    greatest(0, 3 - floor(log10(greatest(expected, level, 1e-12))))::integer as digits
    from bases
)

select
    item,
    date,
    list_transform(parts, lambda part: part.driver) as drivers,
    list_transform(parts, lambda part: round(part.units, digits)) as units,
    [{% for known in panel.known %}{{ driver_of(known) }}, {% endfor %}]::varchar[] as plans,
    plan_values
from listed
left join (select item, t as step, [{{ panel.known }}]::double[] as plan_values from series where t > 0) using (item, step)
