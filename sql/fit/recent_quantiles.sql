-- One row per item and origin: the quantiles of its latest periods. This is the baseline, and the fallback.
with windows as (
    -- If nothing is known of the latest periods, the window ends where knowledge does.
    select item, origin, max(t) as last_t
    from item_levels
    inner join (select unnest([{{ [0] + (validation_origins if learning and fitting else []) }}]) as origin) on t <= origin
    where units is not null and (origin = 0 or item in (select item from validation_items))
    group by all
)

select
    item,
    origin,
    quantile_cont(units, [{{ levels }}]) as quantiles,
    {% if learning %}
    coalesce(quantile_cont(demand / rest, [{{ levels }}]), list_resize([]::double[], {{ levels | length }}, 'nan')) as adjusted,
    {% endif %}
from windows
inner join item_levels using (item)
where t between last_t - {{ frequency.recent - 1 }} and last_t and units is not null
group by item, origin
