-- One row per member, kind of item and reach: its prior weight, moved towards the mix that would have cost least on the held-out periods.
{% import "blend/_cells.sql" as cells with context %}
with outcomes as (
    select
        [item, t, step] as key,
        examples.target * examples.scale as actual,
        examples.scale,
        {{ cells.kind() }} as kind,
        {{ cells.reach() }} as reach,
        [{% for name in members %}{{ name | identifier }}.trust, {% endfor %}] as trust,
        item_costs.over_cost as "over",
        item_costs.under_cost as under,
{% for name in members %}
        {{ name | identifier }}.quantiles as {{ name | identifier }},
{% endfor %}
    from (select item, t, step, target, scale from examples where role = 'validation' and not capped) as examples
    inner join item_costs using (item)
    inner join (select item, selling from items) using (item)
{% for name in members %}
    inner join (from member_trials where member = {{ name | text }}) as {{ name | identifier }} using (item, t, step)
{% endfor %}
),

weighed as materialized (
    select weigh_members({
        'members': [{% for name in members %}{{ name | text }}, {% endfor %}],
        'examples': (select coalesce(max(size), 0) from member_models),
        'weight_cap': {% include "members/_weight_cap.sql" %},
        'outcomes': list(outcomes)
    }) as result
    from outcomes
)

select unnest(result.weights, recursive := true) from weighed
