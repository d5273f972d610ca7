-- One row per group and feature of a user's own table: whether the selector keeps it.
{% import "functions/macros.sql" as macros with context %}
with {{ macros.answers(given, call) }}

select {{ macros.listed(given.item_col) }} unnest(_csrl_value(_csrl_outcome), recursive := true)
from _csrl_answers
order by all
