-- One row per item to forecast and period, past or future: what the prior reads. It goes back as far as its context.
-- The selling price acts only through `market_factor`, which cannot rise with it. So it is not among the plans.
{% import "macros/sums.sql" as sums %}
with groups as (
    select item, t, {{ sums.exact("demand") }} / count(*) as group_demand
    from memberships
    semi join examples using (item)
    inner join (from group_series where t > {{ -frequency.context }}) using (group_number)
    group by item, t
),

own as (
    select
        item,
        t,
        demand,
        capped,
        by_chance,
        [{% for known in panel.known if known != panel.price %}coalesce({{ known }}, 'nan'), {% endfor %}]::double[] as plans,
        [weekday_factor, day_factor, season_factor, promotion_factor]::float[] as effects,
        market_factor,
        if(off_season, null, demand / calendar_factor / market_factor / other_factor) as plain_demand
    from series
    semi join examples using (item)
    inner join period_effects using (item, t)
    where t > {{ -frequency.context }}
)

-- A young item's groups have a history from before its own.
select
    item,
    t,
    demand,
    plain_demand,
    group_demand,
    coalesce(capped, false) as capped,
    coalesce(by_chance, false) as by_chance,
    coalesce(plans, [{% for known in panel.known if known != panel.price %}'nan', {% endfor %}]::double[]) as plans,
    coalesce(effects, [1, 1, 1, 1]) as effects,
    coalesce(market_factor, 1) as market_factor
from own
full join groups using (item, t)
