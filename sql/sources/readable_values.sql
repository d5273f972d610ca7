-- One row per text that has a value under some convention.
{% import "sources/text.sql" as text %}
select written from {{ text.readings(alias) }} where list_count(readings) > 0
