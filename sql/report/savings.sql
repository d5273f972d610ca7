-- One row per kind and date: what the forecasts saved against the recent-quantile rule.
{% import "store/views/_rows.sql" as rows with context %}
select kind, date, round(sum(saving), 2) as saving
from {{ rows.derived("savings") }}
where saving is not null and method <> 'recent_quantile'
group by kind, date
order by kind, date
