-- One row per item that any table names, whatever the origin.
{% import "macros/staging.sql" as macros %}
with named as (
    {% for table in tables %}
    select distinct {{ keys }} from {{ table | identifier }}
    {% if not loop.last %}
    union
    {% endif %}
    {% endfor %}
),

labelled as (
    select {{ macros.label(keys) }} as label, {{ keys }}
    from named
    where true{% for key in keys %} and {{ key }} is not null{% endfor %}

)

select
    (row_number() over (order by label) - 1)::integer as item,
    label,
    ('0x' || md5(label)[:8])::uinteger as seed,
    {{ keys }}
from labelled
order by item
