-- One row per item and period: how hard its plans push its sales, as the logarithm of a lift over its mean plans.
-- `dip` is how far that has fallen from a promotion of the last week, or period. Buyers who stocked up then stay away now.
-- A plan that nobody has made yet counts as the item's mean, and so does any while it is not on sale.
-- `weight` is how much it counts as a rival: its mean demand, or 0 if its plans never varied and so taught nothing.
{% import "macros/plans.sql" as plans with context %}
{% import "macros/sums.sql" as sums %}
with norms as (
    select
        item,
{% for known in panel.known %}
        {{ sums.exact(plans.regressor(known)) }} / count({{ plans.regressor(known) }}) as {{ known.column | sql }}_mean,
        nullif(max(abs({{ known }})), 0) as {{ known.column | sql }}_size,
{% endfor %}
        if(bool_or(lent), 0, {{ sums.exact("demand") }} / count(*)) as mean_demand
    from series
    where t between {{ 1 - frequency.seasons }} and 0 and demand is not null and not capped
    group by item
),

pressures as materialized (
    select
        item,
        t,
        mean_demand,
        if(t < first_t or t > last_t or t > 0 and state = 'stopped', 0, 0
{% for known in panel.known %}
    {% set departure %}({{ plans.regressor(known) }} - {{ known.column | sql }}_mean){% endset %}
    {% set scaled = departure if known == panel.price else "(%s / %s_size)" % (departure, known.column) %}
            + coalesce(weights[{{ loop.index }}] * {{ scaled | sql }} * (1 - coalesce(unplanned[{{ loop.index }}], 0)), 0)
    {% if known == panel.price and scenario is defined and scenario.shifts_price %}
            + coalesce(weights[{{ loop.index }}] * price_shift * unplanned[{{ loop.index }}], 0)
    {% endif %}
{% endfor %}
        )::float as pressure,
        coalesce(list_max(unplanned) > 0, false) as is_unplanned
    from series
    inner join norms using (item)
    inner join (select item, first_t, last_t, state from items) using (item)
    left join (select item, t, [{{ panel.known }}] as unplanned from unplanned_periods) using (item, t)
    cross join plan_weights
    where t > {{ -frequency.seasons }}
),

habits as (
    select item, quantile_disc(pressure, 0.5) as regular, max(pressure) > min(pressure) as has_varied from pressures where t <= 0 group by item
),

-- Only a push above the item's median is a promotion. A closed day leaves no dip.
promotions as (
    select *, greatest(pressure - regular, 0) as promotion, if(has_varied, mean_demand, 0) as weight
    from pressures
    inner join habits using (item)
)

select item, t, weight, pressure, pressure - regular as push, if(is_unplanned, null, greatest(max(promotion) over just_before - promotion, 0)) as dip
from promotions
window just_before as (partition by item order by t rows between {{ plans.dip_periods(frequency.daily) }} preceding and 1 preceding)
