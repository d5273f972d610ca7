-- PostgreSQL: DELETE, unlike TRUNCATE, neither waits for readers nor hides the old rows from them.
{% if create %}
create schema {{ schema | identifier }};
{% endif %}
{% for table in tables %}
delete from {{ schema | identifier }}.{{ table | identifier }};
{% endfor %}
