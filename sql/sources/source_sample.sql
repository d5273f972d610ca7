-- One row per sampled row of `source_text`. A hash picks them, so that they do not depend on the order of rows.
{% import "sources/text.sql" as text %}
select {% for alias in aliases %}{{ alias | identifier }} as {{ text.cell(alias) }}, {% endfor %}
from source_text
order by hash({{ aliases | map("identifier") | list }})
limit 5000
