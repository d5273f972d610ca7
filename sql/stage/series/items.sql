-- One row per item known at this origin. `first_t` is its first period, and `last_t` its last if it has an end.
{% import "macros/staging.sql" as macros %}
select
    item,
    item_keys.seed,
    {{ macros.slot(timeline.by_period, "facts.last_date") }} as last_t,
    item_spans.forecast and lenders.item is not null as lent,
    case
        when not item_spans.forecast then if(facts.supplies, 'supplying', 'unlisted')
        when last_t <= 0 then 'ended'
        when counts.periods = 0 then 'new'
        when counts.sales = 0 then 'only_zeros'
        when counts.between_seasons then 'selling'
        -- A slow seller is often quiet for long, so the silence must also be five times its usual wait.
        when counts.quiet >= greatest({{ frequency.quiet }}, 5 * (counts.last_sale - counts.first_sale + 1) / counts.sales)
            then 'stopped'
        else 'selling'
    end as state,
    -- A few periods with no sale are weak evidence that nothing will sell. A cancelled order is no launch.
    (counts.sales = 0 and counts.periods between 1 and {{ frequency.short - 1 }} and counts.returns = 0) is true as untried,
    if(counts.periods = 0, greatest(slots.t, 1), slots.t)::integer as first_t,
    coalesce(counts.periods, 0)::integer as periods,
    coalesce(counts.sales / nullif(counts.periods, 0), 0) as selling,
    coalesce(counts.whole, bool_and(counts.whole) over (), true) as whole,
    -- It is sold by weight or measure. A stray half among whole units does not make it so.
    coalesce(counts.fractions / nullif(counts.sales, 0), sum(counts.fractions) over () / nullif(sum(counts.sales) over (), 0), 0) > 0.1 as loose,
    counts.standing_demand,
    -- Holding may be stated for a year, say, and is charged for each period.
    case costs.status when 'own' then costs.over_cost / {{ holding_periods }} when 'default' then costs.over_cost end as over_cost,
    if(costs.status in ('own', 'default'), costs.under_cost, null) as under_cost,
    costs.stated_over_cost / {{ holding_periods }} as stated_over_cost,
    facts.own_cluster,
    countries.country,
    {% for field in inputs.attributes %}
    facts.{{ field }},
    {% endfor %}
from item_spans
inner join item_keys using (item)
inner join raw_item_facts as facts using (item)
inner join raw_item_costs as costs using (item)
inner join countries on countries.code is not distinct from nullif(trim(facts.country), '')
left join lenders using (item)
left join item_counts as counts using (item)
left join slots on item_spans.first_slot = slots.slot
order by item
