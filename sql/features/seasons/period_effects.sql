-- One row per item and period: the factors on its demand, which are 1 where it has none.
--
--     demand = adjusted demand * calendar_factor * market_factor
--
-- The fitted models see adjusted demand, and their forecasts are multiplied by the two factors again.
-- market_factor   the selling price, the dip after a promotion, and what rivals' plans take
-- other_factor    the other plans, and a calendar too weak to divide by. It stays in adjusted demand, and is a feature
-- season_factor   the smooth part of the calendar. With weekday_factor, day_factor (dates and holidays) and
--                 promotion_factor (the other plans) it is the same effects again, by kind, as inputs of the models
-- off_season      so little sells at this time of year that the period says nothing of the level
-- by_chance       a spike that the calendar does not explain, and that the effects were estimated without
{% import "macros/plans.sql" as plans with context %}
{% set spillovers = ["dip" | sql, "rivals" | sql] if panel.known else [] %}
{% set regressors = panel.known | list + spillovers %}
with logs as (
    select
        item,
        t,
        item_effects.* exclude (item, t),
        fitted.usual,
        -- A plan's effect on log demand is linear, and no larger than at the furthest value that the item has seen.
{% for plan in regressors %}
    {% set i = loop.index %}
        coalesce(fitted.slope[{{ i }}] * least(greatest(
            coalesce({{ plans.regressor(plan) }} - fitted.mean[{{ i }}], 0), -fitted.widest[{{ i }}]
        ), fitted.widest[{{ i }}]), 0) as {{ plan }},
{% endfor %}
    from series
{% if panel.known %}
    left join item_spillovers using (item, t)
{% endif %}
    left join item_effects using (item, t)
    left join plan_effects as fitted using (item)
    where t >= {{ -frequency.memory }}
)

select
    item,
    t,
    coalesce(calendar_factor, 1)::double as calendar_factor,
    {% set market %}{{ panel.price or 0 }}{% for spillover in spillovers %} + {{ spillover }}{% endfor %}{% endset %}
    {{ plans.factor(market) }} as market_factor,
    {% set other_plans %}0{% for known in panel.known if known != panel.price %} + {{ known }}{% endfor %}{% endset %}
    {{ plans.factor(other_plans) }} * coalesce(weak_factor, 1) as other_factor,
    {{ plans.factor(other_plans) }}::float as promotion_factor,
    coalesce(weekday_factor, 1) as weekday_factor,
    coalesce(season_factor, 1)::double as season_factor,
    coalesce(day_factor, 1)::double as day_factor,
    coalesce(off_season, false) as off_season,
    coalesce(by_chance, false) as by_chance,
    -- For the drivers: the logarithm of each part of the calendar, and of each plan against its usual value.
    if(t > 0, parts || [{% for plan in regressors %}{{ plan }} - usual[{{ loop.index }}], {% endfor %}]::float[], null) as parts
from logs
