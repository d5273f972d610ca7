-- One row per group of items and period: their mean demand and plans. Every item counts the same, whatever it sells.
{% import "macros/sums.sql" as sums %}
with demand as (
    select
        grouping_id,
        group_number,
        t,
        {{ sums.exact("adjusted_index") }} / count(adjusted_index) as adjusted,
{% if features.yearly %}
        {{ sums.exact("units_index") }} / count(units_index) as units,
{% endif %}
        {{ sums.exact("ln(scale)") }} / count(scale) as log_scale
    from item_levels
    inner join memberships using (item)
    group by all
),

plans as (
    select
        grouping_id,
        group_number,
        t,
{% for c in panel.known | map(attribute="column") | map("sql") %}
        {{ sums.exact(c ~ "_departure") }} / count({{ c }}) as {{ c }}_departure,
{% endfor %}
    from item_plans
    inner join memberships using (item)
    group by all
)

select *
from plans
left join demand using (grouping_id, group_number, t)
