-- One row: the names that stand for several values of a key, as 7 does for the products 007 and 7.
{% import "macros/staging.sql" as macros %}
select coalesce(list(distinct name), []) as names
from (
    select {{ macros.name_of("written") }} as name
    from (
        select null::integer as key, null::varchar as written
{% for key in keys %}
        union select {{ loop.index }}, {{ macros.key_text(key) }} from item_keys
{% endfor %}
    )
    group by key, name
    having count(*) > 1
)
