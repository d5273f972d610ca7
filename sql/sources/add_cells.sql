-- Adds one file's cells to the others'. Where their types differ, both become text.
{% import "sources/text.sql" as text %}
{% for column, (before, added) in clashes.items() %}
alter table source_cells alter {{ column | identifier }} type varchar using {{ text.as_text(column | identifier, before) }};
alter table source_next alter {{ column | identifier }} type varchar using {{ text.as_text(column | identifier, added) }};
{% endfor %}
insert into source_cells from source_next
