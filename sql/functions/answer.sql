-- One row per row of a result table. A UDF's type is fixed, so the keys travel as text, and are cast back on arrival.
select
    map {
        {% for key in layout.keys %}{{ key.name | text }}: named_rows.{{ key.name | identifier }}::varchar, {% endfor %}
    }::map(varchar, varchar) as item_keys,
    {% for name, column in layout.results.items() %}
    named_rows.{{ name | identifier }} as {{ column.name | identifier }},
    {% endfor %}
    {% for column in last %}
    {{ panel.origin }} as {{ column.name | identifier }},
    {% endfor %}
from named_rows
