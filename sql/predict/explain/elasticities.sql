-- One row per item that a model forecasts: how its demand responds to prices, as slopes between logarithms.
-- features/spillovers counts prices in units of `pressure`, which a price that is e times as high changes by its weight.
{% set price, dip, rivals = panel.known.index(panel.price) + 1, panel.known | length + 1, panel.known | length + 2 %}
select
    item,
    slope[{{ price }}] as own,
    if(rival_group is null, 0, abs(coalesce(slope[{{ rivals }}] * weights[{{ price }}], 0))) as rivals,
    abs(coalesce(slope[{{ dip }}] * weights[{{ price }}], 0)) as after_cut,
    rival_group
from plan_effects
semi join (from item_sources where source = 'model') using (item)
left join rival_groups using (item)
cross join plan_weights
