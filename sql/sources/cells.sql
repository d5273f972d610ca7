{# The end of grid_cells.sql and typed_cells.sql. Each defines the table `numbered`, and the macros that read from it:
   a column's `value`, the list of its `stacked` values, the text `written` at a position, and the `clock` time there. #}
{% import "sources/text.sql" as text %}
cells_read as (
    select
        {{ part }} as part,
        line,
    {% for column in columns %}
        {% if column.alias == layout.headings %}
        unnest([{% for position in layout.stacked %}{{ table.header[position] | text }}, {% endfor %}])
        {% elif column.alias == layout.cells %}
        unnest({{ stacked(column) }})
        {% elif column.alias == layout.joined %}
        {{ text.joined_date(layout.date_parts, written) }}
        {% elif column.alias == layout.counted %}
        1::double
        {% elif column.alias not in layout.positions %}
        null::varchar
        {% else %}
        {{ value(layout.positions[column.alias], column) }}
        {% endif %}
        as {{ text.cell(column.alias) }},
    {% endfor %}
        {% set timed = layout.positions.get("time", layout.positions.get("date")) %}
        {{ none if timed is none else clock(timed) }}::time as clock
    from numbered
)

from cells_read
{% if layout.cells %}
{% set cell = text.cell(layout.cells) %}
{% set content = cell if types is defined else text.trimmed(cell) %}
-- The empty cells of a wide table go, but an item with no others keeps one undated row.
where {{ content }} is not null
{% if layout.keeps_blank_rows %}
union all by name
select distinct * exclude ({{ cell }}, {{ text.cell(layout.headings) }})
from cells_read
anti join (select distinct line from cells_read where {{ content }} is not null) as filled using (line)
-- A row that lacks a key is a heading.
where true{% for column in columns if column.role == "key" %} and {{ text.cell(column.alias) }}::varchar <> ''{% endfor %}

{% endif %}
{% endif %}
