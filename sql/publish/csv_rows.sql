-- A published table for a CSV file. A spreadsheet would run text that starts like a formula, unless ' comes first.
{% macro disarmed(value) -%}
    if(
        regexp_matches({{ value }}, '^(\s*[=+@-]|[\t\r\n])') and not regexp_full_match({{ value }}, '[+-]?[0-9.]+'),
        '''' || {{ value }},
        {{ value }}
    )
{%- endmacro %}
select
    {% for name, type, _ in columns %}
    {% set value %}{{ name | identifier }}::varchar{% endset %}
    {{ name | identifier if type in ("DOUBLE", "DATE") or type.endswith("INT") or type == "INTEGER" else disarmed(value) }}
        as {{ (("'" if name.lstrip().startswith(("=", "+", "-", "@")) else "") + name) | identifier }},
    {% endfor %}
from (from edition.csrl.{{ table | identifier }}) as published
order by all
