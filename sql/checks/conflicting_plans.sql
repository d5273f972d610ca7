-- One row per key and date for which a plan gives different values.
{% import "macros/staging.sql" as macros %}
select
    {% if c.plan.keys %}{{ macros.label(c.plan.keys) }} || ' on ' || {% endif %}date::varchar as example,
    1 as count
from {{ c.plan.table | identifier }}
where unusable_key is null
group by date{% for key in c.plan.keys %}, {{ key }}{% endfor %}

having min({{ c.in_plan }}) <> max({{ c.in_plan }})
