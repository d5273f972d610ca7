-- One row per rival of the backtest, the user's own rule first, with the dates over which the two were compared.
{% import "store/views/_rows.sql" as rows with context %}
with spans as (
    select 'incumbent' as rival, min(date) as first_date, max(date) as last_date from {{ rows.stored("incumbent_costs") }}
    union all
    select 'recent_quantile', min(date), max(date) from {{ rows.stored("costs") }}
)

select * exclude (run_id)
from {{ rows.stored("backtest_summary") }}
inner join spans using (rival)
where rival <> method
order by rival
