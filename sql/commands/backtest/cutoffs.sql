-- One row per earlier origin, oldest first: the last day of its period. Each has a whole horizon of sales after it.
select last_day
from calendar
where t in (select {{ -panel.horizon }} - range * {{ config.backtest.spacing or panel.horizon }} from range({{ config.backtest.origins }}))
    and t > (select min(t) from calendar)
order by t
