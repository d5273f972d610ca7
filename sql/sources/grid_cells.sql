-- One row per row of data in a text file or sheet; in a wide one, per cell that is not empty.
{% import "sources/text.sql" as text %}
{% macro cell(position) %}cells[{{ position + 1 }}]{% endmacro %}
with cells_read as (
    select
        {{ part }} as part,
        line,
    {% for column in columns %}
        {% if column.alias == layout.headings %}
        unnest([{% for position in layout.stacked %}{{ table.header[position] | text }}, {% endfor %}])
        {% elif column.alias == layout.cells %}
        unnest(list_select(cells, [{% for position in layout.stacked %}{{ position + 1 }}, {% endfor %}]))
        {% elif column.alias == layout.joined %}
        {{ text.joined_date(layout.date_parts, cell) }}
        {% elif column.alias == layout.counted %}
        1::double
        {% elif column.role in ("key", "text") %}
        {{ text.label(cell(layout.positions[column.alias])) }}
        {% elif column.role == "date" %}
        {{ text.without_clock(cell(layout.positions[column.alias]), source) }}
        {% else %}
        {{ cell(layout.positions[column.alias]) }}
        {% endif %}
        as {{ text.cell(column.alias) }},
    {% endfor %}
    {% if "date" in layout.positions %}
        {{ text.clock(cell(layout.positions.date), source) }} as clock,
    {% else %}
        null::time as clock,
    {% endif %}
    from source_grid
    anti join (select line from source_rows where kind not in ('data', 'short rows')) as others using (line)
    where line > {{ table.header_line }}
)

{% include "sources/filled_cells.sql" %}
