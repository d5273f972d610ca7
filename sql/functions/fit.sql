-- One row per group of a user's own table: a model that was trained on the cost.
{% import "functions/macros.sql" as macros with context %}
with {{ macros.answers(given, call) }}

select {{ macros.listed(given.item_col) }} _csrl_value(_csrl_outcome) as model
from _csrl_answers
order by all
