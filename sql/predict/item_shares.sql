-- One row per item that the models forecast: each member's mean share in its forecasts.
{% import "macros/sums.sql" as sums %}
select
    item,
{% for name in all_members %}
    {{ sums.exact("share_" ~ name) if name in members else 0 }} / count(*) as share_{{ name | sql }},
{% endfor %}
from blend
inner join item_horizons using (item)
where t <= horizon
group by item
