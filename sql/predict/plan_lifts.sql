-- One row per item and future period that nobody has planned yet: equally likely factors on its demand at regular plans.
-- They are what the item's plans of the last year did to it. If it was on offer one week in five, and sold three times
-- as much then, 4 of its 20 lifts are 3 and the others 1.
-- A plan's effect is measured from its `baseline`: the 10th percentile of that effect in the periods around. So a
-- lasting change of price is no promotion.
{% import "macros/plans.sql" as plans with context %}
{% set lifts = 20 %}
{% set its_time %}(partition by item order by t range between {{ frequency.long // 2 }} preceding and {{ frequency.long // 2 }} following){% endset %}
with limits as (
    select
        -- A period whose plans change demand by less than this, in logarithms, has no promotion.
        0.1 as least_promotion,
        -- The fitted effects count for as much as this many periods' extra demand.
        3 as prior_periods,
        -- More than this is likelier a season that the promotions coincide with.
        2.5 as most_gain
),

-- For each known column, the share of the period for which it has no plan.
shares as materialized (
    select item, t, [{{ panel.known }}] as shares from unplanned_periods where greatest({{ panel.known }}) > 0
),

effects as materialized (
    select item, t, demand, {% for known in panel.known %}slope[{{ loop.index }}] * ({{ plans.regressor(known) }}
        {%- if known == panel.price and scenario is defined and scenario.shifts_price %} - price_shift{% endif %}) as {{ known }}, {% endfor %}

    from series
    inner join plan_effects using (item)
    where t > -{{ [frequency.year, frequency.long] | max }} and item in (select item from shares)
),

departures as materialized (
    select
        item,
        t,
        demand,
        [{% for known in panel.known %}quantile_disc({{ known }}, 0.1) over {{ its_time }}, {% endfor %}] as baseline,
        [{% for known in panel.known %}coalesce({{ known }} - baseline[{{ loop.index }}], 0), {% endfor %}] as log_effects
    from effects
    where t <= 0 and demand is not null
),

-- The models forecast at the regular values, which may sell more than the latest baseline.
unplanned as materialized (
    select item, t, shares, list_dot_product(
        shares, [{% for known in panel.known %}greatest({{ known }} - baseline[{{ loop.index }}], 0), {% endfor %}]
    ) as forecast_already
    from shares
    inner join effects using (item, t)
    inner join (select item, arg_max(baseline, t) as baseline from departures group by item) using (item)
),

-- The effects are fitted so as to resist peaks, and so miss much of a deep promotion. A ratio estimator restores that:
-- the units that promotions really added to unpromoted demand, over those that the effects say they added.
gains as (
    select
        item,
        least(greatest(
            (sum(demand - unpromoted order by t) + prior_periods * avg(unpromoted order by t))
            / nullif(sum(unpromoted * (exp(log_effect) - 1) order by t) + prior_periods * avg(unpromoted order by t), 0), 1
        ), most_gain) as gain
    from (
        select *, avg(demand) filter (abs(log_effect) <= least_promotion) over {{ its_time }} as unpromoted
        from (select *, least(list_sum(log_effects), 4) as log_effect from departures)
        cross join limits
    )
    where log_effect > least_promotion
    group by item, prior_periods, most_gain
),

sampled as (
    select item, shares, forecast_already, list_sort(list(factor + (coalesce(gain, 1) - 1) * greatest(factor - 1, 0))) as factors
    from (
        select item, shares, forecast_already, {{ plans.factor("list_dot_product(log_effects, shares) - forecast_already" | sql) }} as factor
        from (select distinct item, shares, forecast_already from unplanned)
        inner join departures using (item)
    )
    left join gains using (item)
    group by item, shares, forecast_already
)

-- Each lift is the mean of an equal share of the sorted factors, so that a rare promotion still counts.
select item, t, lifts
from unplanned
inner join (
    select item, shares, forecast_already, [
        list_avg(repeated[bin * len(factors) + 1:(bin + 1) * len(factors)]) for bin in range({{ lifts }})
    ]::float[] as lifts
    from (select *, flatten([list_resize([factor], {{ lifts }}, factor) for factor in factors]) as repeated from sampled)
) using (item, shares, forecast_already)
where lifts[-1] > lifts[1]
