-- One row per item with a forecast: its mean demand over its horizon, and past that, as in the last periods of its forecast.
select
    item,
    horizon,
    greatest(sum(if(periods = horizon, expected, -expected)), 0) / least({{ frequency.short }}, horizon) as later_demand,
    max(expected) / horizon as mean_demand
from sums
inner join item_horizons using (item)
where periods in (horizon, horizon - {{ frequency.short }})
group by item, horizon
