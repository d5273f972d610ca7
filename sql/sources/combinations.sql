-- One row: how many different combinations of some columns `source_text` has, leaving out rows that lack a required one.
select count(*) from (
    select distinct {{ aliases | map("identifier") | list }}
    from source_text
    where true {% for alias in required %} and {{ alias | identifier }} is not null{% endfor %}
)
