-- One row per method, item and period after this cutoff: how far the expected demand was from what sold.
{% import "macros/accuracy.sql" as accuracy %}
with scored as (
    select forecasts.* replace ({{ settings.method | text }} as method), 0 as run_id, {{ panel.origin }} as cutoff, actual
    from forecasts
    inner join {{ outcomes }} as outcomes using (item, date)
)

select * exclude (run_id) from ({{ accuracy.rows("scored", "backtest") }})
