-- One row per item and future period that nobody has planned yet: equally likely factors on its demand at regular plans.
-- They are what the item's plans of the last year did to it, each against the shelf level of its time, so that a lasting
-- change of price is no promotion. That level is the value a tenth of the way in from the side that sells least.
{% set lifts = 20 %}
{% macro value(known) %}{{ ("ln(if(%s > 0, %s, null))" % (known.column, known.column) if known == price else known.column) | sql }}{% endmacro %}
{% set its_time %}(partition by item order by t range between {{ frequency.long // 2 }} preceding and {{ frequency.long // 2 }} following){% endset %}
with limits as (
    select
        -- A period whose plans change demand by less than this, in logarithms, is a regular one.
        0.1 as regular_within,
        -- The fitted effects count for as much as this many periods' extra demand.
        3 as prior_periods,
        -- More than this is likelier a season that the promotions coincide with.
        2.5 as most_gain
),

shares as materialized (
    select item, t, [{{ panel.known }}] as shares from unplanned_periods where greatest({{ panel.known }}) > 0
),

effects as materialized (
    select item, t, demand, {% for known in panel.known %}slope[{{ loop.index }}] * {{ value(known) }} as {{ known }}, {% endfor %}

    from series
    inner join {{ ("stored_settled_items" if rolling else "plan_effects") | sql }} as plans using (item)
    where t > -{{ [frequency.year, frequency.long] | max }} and item in (select item from shares)
),

departures as materialized (
    select
        item,
        t,
        demand,
        [{% for known in panel.known %}quantile_disc({{ known }}, 0.1) over {{ its_time }}, {% endfor %}] as shelf,
        [{% for known in panel.known %}coalesce({{ known }} - shelf[{{ loop.index }}], 0), {% endfor %}] as log_effects
    from effects
    where t <= 0 and demand is not null
),

-- The models forecast at the regular values, which may sell more than the shelf level of late.
unplanned as materialized (
    select item, t, shares, list_dot_product(
        shares, [{% for known in panel.known %}greatest({{ known }} - shelf[{{ loop.index }}], 0), {% endfor %}]
    ) as forecast_already
    from shares
    inner join effects using (item, t)
    inner join (select item, arg_max(shelf, t) as shelf from departures group by item) using (item)
),

-- The effects are fitted so as to resist peaks, and so miss much of a deep promotion. A ratio estimator restores that:
-- the units that promotions really added to regular demand, over those that the effects say they added.
gains as (
    select
        item,
        least(greatest(
            (sum(demand - regular order by t) + prior_periods * avg(regular order by t))
            / nullif(sum(regular * (exp(log_effect) - 1) order by t) + prior_periods * avg(regular order by t), 0), 1
        ), most_gain) as gain
    from (
        select *, avg(demand) filter (abs(log_effect) <= regular_within) over {{ its_time }} as regular
        from (select *, least(list_sum(log_effects), 4) as log_effect from departures)
        cross join limits
    )
    where log_effect > regular_within
    group by item, prior_periods, most_gain
),

sampled as (
    select item, shares, forecast_already, list_sort(list(factor + (coalesce(gain, 1) - 1) * greatest(factor - 1, 0))) as factors
    from (
        select item, shares, forecast_already, exp(least(greatest(list_dot_product(log_effects, shares) - forecast_already, -4), 4)) as factor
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
        list_avg(repeated[share * len(factors) + 1:(share + 1) * len(factors)]) for share in range({{ lifts }})
    ]::float[] as lifts
    from (select *, flatten([list_resize([factor], {{ lifts }}, factor) for factor in factors]) as repeated from sampled)
) using (item, shares, forecast_already)
where lifts[-1] > lifts[1]
