-- One row per item of the current run and date.
{% import "store/views/_rows.sql" as rows with context %}
{% if scope == "work" %}
select run_id, item, date, demand as actual, capped from {{ rows.stored("actuals") }}
{% else %}
with backtested as (
    select item, date, step, quantity, expected
    from {{ rows.stored("costs") }} as costs
    join (select run_id, method from csrl_store.runs) as runs using (run_id, method)
    left join {{ rows.stored("accuracy") }} as accuracy using (run_id, item, method, cutoff, date, step)
),

earlier as (
    select item, date, 'live' as kind, step, quantity, expected, low, high from csrl_store.live_forecasts
    union all
    select item, date, 'backtest', step, quantity, expected, null, null
    from backtested
    join (select item, date, min(step) as step from backtested group by item, date) as nearest using (item, date, step)
    anti join csrl_store.live_forecasts using (item, date)
)

select run_id, item, date, demand as actual, capped, kind, step, quantity, expected, low, high
from {{ rows.derived("actuals") }} as actuals
left join earlier using (item, date)
{% endif %}

union all by name

select run_id, item, date, 'future' as kind, step, quantity, expected, low, high
from {{ rows.stored("forecasts") }}
