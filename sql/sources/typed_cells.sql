-- One row per row of a Parquet file, table or frame; in a wide one, per cell that is not NULL.
{% import "sources/text.sql" as text %}
{% macro value(position, type) %}
    {% set stored, own = ("column_%d" % position) | identifier, table.types[position] %}
    {% if type == "VARCHAR" %}{{ text.as_text(stored, own) }}
    {% elif own == "TIMESTAMP WITH TIME ZONE" %}timezone({{ source.timezone | text }}, {{ stored }})::date
    {% elif type in ("DOUBLE", "FLOAT") %}nullif({{ stored }}::{{ type | sql }}, 'nan')
    {% else %}{{ stored }}::{{ type | sql }}
    {% endif %}
{% endmacro %}
{% macro written(position) %}{{ value(position, "VARCHAR") }}{% endmacro %}
{% macro clock(position) %}
    {% set stored, own = ("column_%d" % position) | identifier, table.types[position] %}
    {% if own == "TIMESTAMP WITH TIME ZONE" %}try(timezone({{ source.timezone | text }}, {{ stored }})::time)
    {% elif own.startswith("TIMESTAMP") %}try({{ stored }}::timestamp::time)
    {% elif own == "VARCHAR" %}{{ text.clock(stored, source) }}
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

cells_read as (
    select
        {{ part }} as part,
        line,
    {% for column in columns %}
        {% if column.alias == layout.headings %}
        unnest([{% for position in layout.stacked %}{{ table.header[position] | text }}, {% endfor %}])
        {% elif column.alias == layout.cells %}
        unnest([{% for position in layout.stacked %}{{ value(position, types[column.alias]) }}, {% endfor %}])
        {% elif column.alias == layout.joined %}
        {{ text.joined_date(layout.date_parts, written) }}
        {% elif column.alias == layout.counted %}
        1::double
        {% else %}
        {{ value(layout.positions[column.alias], types[column.alias]) }}
        {% endif %}
        as {{ text.cell(column.alias) }},
    {% endfor %}
        {{ clock(layout.positions.date) if "date" in layout.positions else none }}::time as clock
    from numbered
)

{% include "sources/filled_cells.sql" %}
