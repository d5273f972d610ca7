-- One row per group of items and period: their mean demand and plans. Every item counts the same, whatever it sells.
{% import "state/_state.sql" as state with context %}
{% import "macros/sums.sql" as sums %}
{% set later %}{% if resuming %}where t > {{ -since }} or group_number not in (select group_number from stored_settled_groups){% endif %}{% endset %}
with demand as (
    select
        grouping_id,
        group_number,
        t,
        {{ sums.exact("demand_index") }} / count(demand_index) as demand,
{% if yearly %}
        {{ sums.exact("units_index") }} / count(units_index) as units,
{% endif %}
        {{ sums.exact("ln(scale)") }} / count(scale) as log_scale
    from item_levels
    inner join memberships using (item)
    {{ later }}
    group by all
),

plans as (
    select
        grouping_id,
        group_number,
        t,
{% for known in panel.known %}
    {% set c = known.column | sql %}
    {% set departure %}({{ c }} - {{ c }}_usual) / {{ c }}_size{% endset %}
        {{ sums.exact(departure) }} / count({{ c }}) as {{ c }}_departure,
{% endfor %}
    from item_plans
    inner join memberships using (item)
    {{ later }}
    group by all
)

select *
from plans
left join demand using (grouping_id, group_number, t)
{% if resuming %}
union all by name
from {{ state.shifted("stored_settled_groups") }}
{% endif %}
