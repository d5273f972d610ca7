-- One row per item and period: the factors on its demand, which are 1 where it has none.
--
--     demand = adjusted demand * calendar_factor * price_factor * level_shift
--
-- The models see adjusted demand, and their forecasts are multiplied by the three factors again.
-- level_shift     the level then over today's: 1, except before a recent and clear jump
-- other_factor    the other plans, and a calendar too weak to divide by. It stays in adjusted demand, and is a feature
-- season_factor   the smooth part of the calendar, and day_factor its dates and holidays. These two are only features
-- off_season      so little sells at this time of year that the period says nothing of the level
{% import "macros/plans.sql" as plans with context %}
with logs as (
    select
        item,
        t,
        item_effects.* exclude (item, t),
        fitted.usual,
        -- A plan's effect on log demand is linear, and no larger than at the furthest value that the item has seen.
{% for known in panel.known %}
    {% set i = loop.index %}
        coalesce(fitted.slope[{{ i }}] * least(greatest(
            coalesce({{ plans.regressor(known) }} - fitted.mean[{{ i }}], 0), -fitted.widest[{{ i }}]
        ), fitted.widest[{{ i }}]), 0) as {{ known }},
{% endfor %}
    from series
    left join item_effects using (item, t)
    left join plan_effects as fitted using (item)
    where t >= {{ -frequency.memory }}
)

select
    item,
    t,
    coalesce(calendar_factor, 1)::double as calendar_factor,
    {{ plans.factor(panel.price or 0) }} as price_factor,
    {% set other_plans %}0{% for known in panel.known if known != panel.price %} + {{ known }}{% endfor %}{% endset %}
    {{ plans.factor(other_plans) }} * coalesce(weak_factor, 1) as other_factor,
    coalesce(level_shift, 1)::double as level_shift,
    coalesce(season_factor, 1)::double as season_factor,
    coalesce(day_factor, 1)::double as day_factor,
    coalesce(off_season, false) as off_season,
    -- For the drivers: the logarithm of each part of the calendar, and of each plan against its usual value.
    if(t > 0, parts || [{% for known in panel.known %}{{ known }} - usual[{{ loop.index }}], {% endfor %}]::float[], null) as parts
from logs
