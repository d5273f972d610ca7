-- One row per value of a text column that is among the commonest up to the origin, with how many values there are.
with seen as (
    {% if c.in_sales %}
    select {{ c.in_sales }} as level, date from raw_sales
    {% endif %}
    {% if c.in_sales and c.plan %}
    union all
    {% endif %}
    {% if c.plan %}
    select {{ c.in_plan }} as level, date from {{ c.plan.table | identifier }}
    {% endif %}
)

select level, count(*) over () as levels
from seen
where trim(level) <> '' and date <= {{ timeline.last_day }}
group by level
order by count(distinct date) desc, level
limit {{ most }}
