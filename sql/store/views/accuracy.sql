-- One row per kind, method, cutoff, item and date. Live rows are worked out when read, as in costs.
{% import "store/views/_rows.sql" as rows with context %}
{% import "macros/accuracy.sql" as accuracy %}
with scored as (
    select live.*, runs.method, runs.origin as cutoff, actuals.demand as actual
    from csrl_store.live_forecasts as live
    join csrl_store.runs using (run_id)
    join csrl_store.actuals using (item, date)
    where actuals.demand is not null and not actuals.capped and live.expected is not null
        {% if scope == "current" %}
        and runs.grain = (select grain from csrl_store.runs where is_current and command = 'run')
        {% endif %}
)

select run_id, item, kind, method, cutoff, date, step, periods, actual, expected, absolute_error, covered
from {{ rows.stored("accuracy") }}
union all
{{ accuracy.rows("scored", "live") }}
