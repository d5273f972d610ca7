-- One row per row of data in a text file or sheet; in a wide one, per cell that is not empty.
{% import "sources/text.sql" as text %}
{% macro written(position) %}cells[{{ position + 1 }}]{% endmacro %}
{% macro value(position, column) %}
    {% if column.role in ("key", "text", "raw") %}{{ text.label(written(position)) }}
    {% elif column.role == "date" %}{{ text.without_clock(written(position), source) }}
    {% else %}{{ written(position) }}
    {% endif %}
{% endmacro %}
{% macro stacked(_) %}list_select(cells, [{% for position in layout.stacked %}{{ position + 1 }}, {% endfor %}]){% endmacro %}
{% macro clock(position) %}{{ text.clock(written(position), source) }}{% endmacro %}
with numbered as (
    from source_grid
    anti join (select line from source_rows where kind not in ('data', 'short rows')) as others using (line)
    where line > {{ table.header_line }}
),

{% include "sources/cells.sql" %}
