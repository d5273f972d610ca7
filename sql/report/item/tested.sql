-- One row per detailed item and period of the backtest: its latest forecast.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, round(arg_max_null(actual, cutoff), 3) as demand, round(arg_max_null(quantity, cutoff), 2) as quantity
from {{ rows.stored("costs") }}
inner join detailed_items using (item)
where method = (select method from csrl_store.runs where is_current and command = 'backtest')
group by place, date
order by place, date
