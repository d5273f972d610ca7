-- One row: the values that one text has, by convention.
{% import "sources/text.sql" as text %}
select readings from {{ text.readings(alias) }} where written = {{ value | text }}
