-- One row per item with history and future period: the quantiles of its demand, by the models or else by the recent rule.
{% from "predict/_or_repeat.sql" import or_repeat %}
with limits as (
    -- Demand that has never varied is a standing order. Where the models' median is this near to it, their spread is
    -- only blur, which would take a second pack to cover.
    select 0.02 as standing_within
)

select item, t, quantiles
from recent_quantiles
inner join item_sources using (item)
inner join item_horizons using (item)
inner join calendar on t between 1 and furthest and not closed
where source = 'recent_quantile'
union all
select item, t, case
    when precedents.is_season then {{ or_repeat(none, "precedents.sold") }}
    when precedents.sold is not null then {{ or_repeat("quantiles", "precedents.sold") }}
    when abs(quantiles[{{ levels.index(0.5) + 1 }}] - standing_demand) < standing_within * standing_demand
        then list_transform(quantiles, lambda quantile: standing_demand)
    else quantiles
end
from model_distributions
inner join items using (item)
left join precedents using (item, t)
cross join limits
