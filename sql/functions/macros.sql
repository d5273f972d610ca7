{# These queries run in the user's session, so the names of their CTEs begin with _csrl and hide none of the user's. #}

{% set CSV_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".csv.zst", ".tsv.zst") %}
{% set FILE_ENDINGS = CSV_ENDINGS + (".parquet", ".json", ".jsonl", ".ndjson", ".gz", ".zst") %}

{# A table, view, CTE, frame or file. On DuckDB 1.5, `query_table` would split a file's path at each dot. #}
{% macro table_or_file(source, csv_as_text=false) -%}
    {% set local_rows = select_files(source, csv_as_text) %}
    {% if local_rows %}
    ({{ local_rows | sql }})
    {% elif csv_as_text and source.lower().endswith(CSV_ENDINGS) %}
    read_csv({{ source | text }}, all_varchar = true)
    {% elif source.lower().endswith(FILE_ENDINGS) %}
    {{ source | text }}
    {% else %}
    query_table({{ source | text }})
    {% endif %}
{%- endmacro %}

{# A source of the pipeline. DuckDB would guess a CSV file's types, and could read keys 007 and 7 as one. #}
{% macro rows_of(source) -%}
    {{ table_or_file(source, csv_as_text=true) }}
{%- endmacro %}

{# Just the letters and digits of a name, so that no column that the pipeline would match is left behind. #}
{% macro letters(name) -%}
    regexp_replace(lower({{ name }}), '[^a-z0-9]', '', 'g')
{%- endmacro %}

{# The user's columns, each with a comma after it. #}
{% macro listed(names) -%}
    {% for name in names %}{{ name | identifier }}, {% endfor %}
{%- endmacro %}

{# One row per group of a feature table: its keys, and all of its rows as one value. #}
{% macro groups(given) -%}
    select {{ listed(given.item_col) }} list(_csrl_source) as _csrl_rows
    from {{ table_or_file(given.features) }} as _csrl_source
    group by all
{%- endmacro %}

{# The CTE _csrl_answers: one row per group, with its keys and what the UDF made of its rows. #}
{% macro answers(given, call) -%}
_csrl_answers as materialized (
    select
        {{ listed(given.item_col) }}
        {{ call.udf | identifier }}({{ call.request | text }}, {'rows': _csrl_rows}) as _csrl_outcome
    from ({{ groups(given) }})
)
{%- endmacro %}
