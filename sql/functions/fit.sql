-- One row per group of a user's own table: a model that was trained on the cost.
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

select {{ macros.listed(given.item_col) }} _csrl_value(_csrl_outcome) as model
from _csrl_answers
order by all
