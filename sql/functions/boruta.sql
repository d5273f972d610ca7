-- One row per group and feature of a user's own table: whether the selector keeps it.
{% import "functions/macros.sql" as macros %}
with _csrl_groups as (
    {{ macros.groups(given) }}
),

_csrl_answers as materialized (
    select
        {{ macros.listed(given.item_col) }}
        {{ call.udf | identifier }}({{ call.request | text }}, {'rows': _csrl_rows}) as _csrl_outcome
    from _csrl_groups
)

select {{ macros.listed(given.item_col) }} unnest(_csrl_value(_csrl_outcome), recursive := true)
from _csrl_answers
order by all
