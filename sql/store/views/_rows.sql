{# Where the views in this folder get their rows, each with `run_id` and, in place of the user's keys, `item`.
   `scope` is "current" for schema csrl, "history" for csrl_history, or "work" for a run that has not landed.
   These views use `case`, never `if()`, which DuckDB 2 stores in a form that 1.4 cannot read. #}

{# A declared table's rows, as the runs left them. #}
{% macro stored(name) -%}
    {% if scope == "work" %}
    (select 0 as run_id, * from {{ declared[name].work_table | identifier }})
    {% elif scope == "history" %}
    csrl_store.{{ name | identifier }}
    {% else %}
    (from csrl_store.{{ name | identifier }} where run_id in (select run_id from csrl_store.runs where is_current))
    {% endif %}
{%- endmacro %}

{# The rows of another view in this folder. #}
{% macro derived(name) -%}
(
{% include "store/views/" ~ name ~ ".sql" %}

)
{%- endmacro %}

{% macro rounded(quantity) -%}
    case when items.whole then floor({{ quantity | sql }} + 0.5) else {{ quantity | sql }} end
{%- endmacro %}
