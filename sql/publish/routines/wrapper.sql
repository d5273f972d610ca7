-- PostgreSQL: one row per row of a forecasting function's answer.
{% macro given(names) %}(
    select jsonb_strip_nulls(to_jsonb(given))
    from (select {% for name in names %}{{ name | identifier }}{% if not loop.last %}, {% endif %}{% endfor %}) as given
){% endmacro %}
select answer.*
from {{ postgres_schema | identifier }}.call_csrl({{ name | text }}, {{ given(arguments) }}, {{ given(tables) }}) as line,
    json_to_record(line) as answer ({{ columns | sql }})
