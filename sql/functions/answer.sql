-- One row per row of a result table. A UDF's type is fixed, so the keys travel as text, and are cast back on arrival.
select
    [{% for key in keys %}{{ key.name | identifier }}::varchar, {% endfor %}]::varchar[] as item_keys,
    {% for column in table.columns %}
    {{ column.name | identifier }},
    {% endfor %}
from named_rows
