-- One row per row of a file or glob, with a text column for each of the `partitions`, from folders such as store=007.
-- Left to itself, DuckDB would take one from every such folder up to the root, even in place of a file's own column.
select
    *{% if partitions %} exclude (_csrl_file){% endif %},
{% for name, pattern in partitions.items() %}
    nullif(nullif(url_decode(regexp_extract(_csrl_file, {{ pattern | text }}, 1)), 'NULL'), '__HIVE_DEFAULT_PARTITION__')
        as {{ name | identifier }},
{% endfor %}
from {{ reader | identifier }}(
    {{ path | text }},
{% if partitions %}
    filename = '_csrl_file',
{% endif %}
{% if as_text %}
    all_varchar = true,
{% endif %}
    hive_partitioning = false
)
