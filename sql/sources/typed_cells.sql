-- One row per row of a Parquet file, table or frame; in a wide one, per cell that is not NULL.
{% import "sources/text.sql" as text %}
{% macro cast(position, type) %}
    {% set stored, own = ("column_%d" % position) | identifier, table.types[position] %}
    {% if type == "VARCHAR" %}{{ text.as_text(stored, own) }}
    {% elif own == "TIMESTAMP WITH TIME ZONE" %}timezone({{ source.timezone | text }}, {{ stored }})::date
    {% elif type in ("DOUBLE", "FLOAT") %}nullif({{ stored }}::{{ type | sql }}, 'nan')
    {% else %}{{ stored }}::{{ type | sql }}
    {% endif %}
{% endmacro %}
{% macro written(position) %}{{ cast(position, "VARCHAR") }}{% endmacro %}
{% macro value(position, column) %}{{ cast(position, types[column.alias]) }}{% endmacro %}
{% macro stacked(column) %}[{% for position in layout.stacked %}{{ value(position, column) }}, {% endfor %}]{% endmacro %}
{% macro clock(position) %}
    {% set stored, own = ("column_%d" % position) | identifier, table.types[position] %}
    {% if own == "TIMESTAMP WITH TIME ZONE" %}try(timezone({{ source.timezone | text }}, {{ stored }})::time)
    {% elif own.startswith("TIMESTAMP") %}try({{ stored }}::timestamp::time)
    {% elif own == "VARCHAR" or position == layout.positions.get("time") %}{{ text.clock(written(position), source) }}
    {% else %}null
    {% endif %}
{% endmacro %}
{# The name is qualified, since the user's database may be the current one. #}
create or replace table memory.main.source_next as
with numbered as (
    select row_number() over () as line, *
    from (
{{ table.select | sql }}
    ) as source ({% for _ in table.header %}column_{{ loop.index0 }}{% if not loop.last %}, {% endif %}{% endfor %})
),

{% include "sources/cells.sql" %}
