-- One row per item: the quantiles of its latest periods. This is the baseline and the fallback; with the effects taken out, it stands in for networks that fail.
with ends as (
    -- If nothing is known of the latest periods, the window ends where knowledge does.
    select item, max(t) as last_t from item_levels where units is not null group by item
)

select
    item,
    quantile_cont(units, [{{ levels }}]) as quantiles,
    coalesce(quantile_cont(adjusted / other_factor, [{{ levels }}]), list_resize([]::double[], {{ levels | length }}, 'nan')) as adjusted
from item_levels
inner join ends using (item)
where t > last_t - {{ frequency.recent }} and units is not null
group by item
