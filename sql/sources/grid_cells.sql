-- One row per row of data in a text file or sheet; in a wide one, per cell that is not empty.
{% import "sources/text.sql" as text %}
with cells_read as (
    select
        {{ part }} as part,
        line,
    {% for column in columns %}
        {% if column.alias == layout.dates %}
        unnest([{% for position in layout.dated %}{{ table.header[position] | text }}, {% endfor %}])
        {% elif column.alias == layout.cells %}
        unnest(list_select(cells, [{% for position in layout.dated %}{{ position + 1 }}, {% endfor %}]))
        {% elif column.role in ("key", "text") %}
        {{ text.label("cells[%d]" % (layout.positions[column.alias] + 1)) }}
        {% else %}
        cells[{{ layout.positions[column.alias] + 1 }}]
        {% endif %}
        as {{ text.cell(column.alias) }},
    {% endfor %}
    from source_rows
    where kind in ('data', 'short rows')
)

{% include "sources/filled_cells.sql" %}
