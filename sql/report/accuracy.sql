-- One row per kind and side, overall, by date and by step. `is_rule` marks the rule where it is only the comparison.
{% import "store/views/_rows.sql" as rows with context %}
with scored as (
    select accuracy.*, accuracy.method <> runs.method as is_rule
    from {{ rows.derived("accuracy") }} as accuracy
    inner join csrl_store.runs as runs using (run_id)
)

select
    kind,
    is_rule,
    date,
    step,
    round(sum(absolute_error) / nullif(sum(actual), 0), 3) as error,
    round(sum(expected) / nullif(sum(actual), 0) - 1, 3) as bias,
    round(sum(covered) / sum(periods), 3) as coverage
from scored
group by grouping sets ((kind, is_rule), (kind, is_rule, date), (kind, is_rule, step))
order by kind, is_rule, date, step
