-- One row per item and origin of an example: all that was known of it by then. Demand is adjusted, but not yet scaled.
{% import "macros/windows.sql" as w %}
with windows as (
    select
        item,
        t,
        adjusted,
        scale,
        age,
        lifetime_mean,
        item_levels.capped,
{% for back in range(1, frequency.lags) %}
        lag(adjusted, {{ back }}) over history as lag_{{ back }},
{% endfor %}
        avg(adjusted) over short as mean_short,
        avg(adjusted) over {{ w.last(2 * frequency.short) }} as mean_double,
        avg(adjusted) over medium as mean_medium,
        min(adjusted) over short as lowest,
        max(adjusted) over medium as highest,
        avg((adjusted = 0)::integer) over short as zeros_short,
        avg((adjusted = 0)::integer) over medium as zeros_medium,
{% if features.stockouts %}
        avg(item_levels.capped::integer) over medium as capped_share,
{% endif %}
{% for past in panel.past %}
        {{ past }},
{% endfor %}
{% for measure in (panel.past | list + panel.ratios.measures) | unique if measure.column != "demand" %}
        avg({{ measure }}) over short as {{ measure.column | sql }}_short,
{% endfor %}
        -- The other measures are not adjusted, so their ratios to demand need it in units.
        avg(units) over short as demand_short
    from item_levels
    inner join series using (item, t)
    where t > {{ first_origin - [frequency.medium, 2 * frequency.short] | max }}
    window
        history as (partition by item order by t),
        short as {{ w.last(frequency.short) }},
        medium as {{ w.last(frequency.medium) }}
)

select
    windows.*,
    item_means.* exclude (item, t),
{% for known in panel.known %}
    item_plans.{{ known }},
    item_plans.{{ known.column | sql }}_usual,
{% endfor %}
from windows
inner join item_means using (item, t)
{% if panel.known %}
inner join (from item_plans where t between {{ first_origin }} and 0) as item_plans using (item, t)
{% endif %}
