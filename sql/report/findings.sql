-- One row per finding about the input, warnings first. The backtest adds those that the run does not have.
{% import "store/views/_rows.sql" as rows with context %}
select finding, severity, count, examples, action
from (
    from {{ rows.stored("checks") }}
    union all by name
    from {{ rows.stored("backtest_checks") }}
    where {{ run.command != "run" }} or finding ilike '%incumbent%'
)
order by severity desc, count desc, finding, examples
