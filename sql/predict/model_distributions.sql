-- One row per row of the blend: its quantiles, and the factor by which the item's usual promotions lift them.
-- The blend is at regular plans. Where nobody has planned yet, demand is a mixture over the item's usual lifts.
{% if panel.has_unplanned_periods %}
with blocks as (
    select list({'key': [item, t], 'quantiles': quantiles, 'lifts': lifts}) as periods
    from blend
    inner join plan_lifts using (item, t)
    group by item // 64
),

mixed as materialized (
    select mix_plans({'periods': periods}) as result from blocks
)

select item, t, coalesce(mixtures.quantiles, blend.quantiles) as quantiles, coalesce(list_avg(lifts), 1) as lift
from blend
left join (select unnest(result.periods, recursive := true) from mixed) as mixtures using (item, t)
left join plan_lifts using (item, t)
{% else %}
select item, t, quantiles, 1::double as lift from blend
{% endif %}
