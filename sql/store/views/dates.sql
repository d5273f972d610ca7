-- One row per run and period. Stored actuals can be older than the run's sales, and a backtest needs no run.
{% import "store/views/_rows.sql" as rows with context %}
from {{ rows.stored("dates") }}
{% if scope == "current" %}
union all by name
select
    max(run_id) as run_id,
    date,
    {% include "predict/explain/_date_parts.sql" %}

    bool_or(is_future) as is_future
from (
    select run_id, date, false as is_future from {{ rows.derived("actuals") }}
    union all
    select run_id, date, false from {{ rows.stored("costs") }}
    union all
    select run_id, date, true from {{ rows.stored("forecasts") }}
)
where date not in (select date from {{ rows.stored("dates") }})
group by date
{% endif %}
