-- One row per item and future period: where its plans stand in features/seasons/period_effects.sql, in logarithms of a
-- price. From these, sql/store/what_if/what_if_price.sql works out those effects again for other prices.
{% import "macros/plans.sql" as plans with context %}
{% set price, dip, rivals = panel.known.index(panel.price) + 1, panel.known | length + 1, panel.known | length + 2 %}
with spillovers as (
    select
        *,
        nullif(-weights[{{ price }}], 0) as pressure_per_cut,
        coalesce(max(greatest(push, 0)) filter (t <= 0) over just_before, 0) as earlier_push
    from (from item_spillovers where t > -{{ plans.dip_periods(frequency.daily) }})
    cross join plan_weights
    window just_before as (partition by item order by t rows between {{ plans.dip_periods(frequency.daily) }} preceding and 1 preceding)
)

select
    item,
    date,
    t as step,
    unit_cost,
    least_under_cost,
    weight,
    if(t < first_t or t > last_t or state = 'stopped' or {{ plans.regressor(panel.price) }} is null, null, push / pressure_per_cut) as discount,
    earlier_push / pressure_per_cut as earlier_discount,
    mean[{{ price }}] - widest[{{ price }}] - {{ plans.regressor(panel.price) }} as own_least,
    mean[{{ price }}] + widest[{{ price }}] - {{ plans.regressor(panel.price) }} as own_most,
    (rivals - mean[{{ rivals }}] - widest[{{ rivals }}]) / pressure_per_cut as rivals_least,
    (rivals - mean[{{ rivals }}] + widest[{{ rivals }}]) / pressure_per_cut as rivals_most,
    dip / pressure_per_cut as dip,
    if(dip is null, null, (mean[{{ dip }}] + widest[{{ dip }}]) / pressure_per_cut) as dip_most
from series
inner join calendar using (t)
inner join (select item, first_t, last_t, state from items) using (item)
inner join item_prices using (item)
left join spillovers using (item, t)
left join plan_effects using (item)
where t between 1 and {{ panel.horizon }}
