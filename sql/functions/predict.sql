-- One row per row of a user's own table, with the prediction of its group's model, or NULL if there is none.
{% import "functions/macros.sql" as macros with context %}
with _csrl_groups as (
    {{ macros.groups(given) }}
),

_csrl_models as (
    select {{ macros.listed(given.item_col) }} list(model) as _csrl_fitted
    from {{ macros.table_or_file(given.models) }}
    group by all
),

_csrl_answers as materialized (
    select
        _csrl_rows,
        {{ call.udf | identifier }}({{ call.request | text }}, {'rows': _csrl_rows, 'models': _csrl_fitted})
            as _csrl_outcome
    from _csrl_groups
    left join _csrl_models on true
    {% for name in given.item_col %}
        and _csrl_groups.{{ name | identifier }} is not distinct from _csrl_models.{{ name | identifier }}
    {% endfor %}
),

_csrl_predictions as (
    select unnest(_csrl_rows) as _csrl_row, unnest(_csrl_value(_csrl_outcome)) as prediction from _csrl_answers
)

select unnest(_csrl_row), prediction from _csrl_predictions
