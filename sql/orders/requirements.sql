-- One row per item of a batch: the quantiles of the units that its stock and its order must together provide.
-- With backorders that is all demand until the review period ends, plus any units owed. With lost sales it is
--     least(demand until delivery, stock) + demand in the review period,
-- since what an empty shelf misses is gone. The two demands are paired as the spread of their sum implies.
{% import "orders/macros.sql" as macros %}
with spreads as materialized (
    select
        item,
        position,
        lead_quantiles,
        review_quantiles,
        {{ macros.variance("lead_quantiles") }} as of_lead,
        {{ macros.variance("review_quantiles") }} as of_review,
        {{ macros.variance("cycle_quantiles") }} as of_both
    from cycles
    inner join review_sums using (item)
    where position > 0
),

correlated as (
    select
        *,
        (of_both - of_lead - of_review) / (2 * sqrt(of_lead * of_review) + 1e-12) as correlation,
        round({{ steps }} * least(greatest(correlation, 0), 1))::bigint as step
    from spreads
),

paths as (
    select item, list_sort(list(least({{ macros.at_place("lead") }}, position) + {{ macros.at_place("review") }})) as ordered
    from correlated
    inner join joint_paths using (step)
    group by item
),

paired as (
    select item, [
{% for level in levels %}
    {% set place = level * paths + 0.5 %}
        ordered[{{ place | int }}] * {{ 1 - place % 1 }} + ordered[{{ place | int + 1 }}] * {{ place % 1 }},
{% endfor %}
    ] as quantiles
    from paths
)

select
    cycles.*,
    greatest(position, 0) as available,
    case
        when position < 0 then list_transform(cycle_quantiles, lambda units: units - position)
        when not may_lose_sales then cycle_quantiles
        when position = 0 then review_quantiles
        -- Losing sales can only lower the need.
        else list_transform(list_zip(paired.quantiles, cycle_quantiles), lambda pair: least(pair[1], pair[2]))
    end as required
from cycles
left join review_sums using (item)
left join paired using (item)
