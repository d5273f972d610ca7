-- One row per rule and item at one depth of the network that is reviewed in this period: the packs that it asks for.
-- The cover rule makes up for all that the item's echelon lacks. The user's own rule sees one place at a time.
{% import "macros/sums.sql" as sums %}
{% import "macros/units.sql" as units %}
with timings as (
    select
        item,
        recent,
        coalesce(arrival - placed, lead_time) as lead,
        coalesce(next_arrival - placed, lead_time + review) as protected,
        placed = {{ period }} as is_due,
        item in (select item from replayed_lines where item <> member) as supplies
    from (from replayed_periods where period = {{ period }})
    inner join stock using (item)
    left join (from reviews where {{ period }} between placed and next_placed - 1) using (item)
),

positions as (
    select
        policy,
        item,
        {{ sums.exact("units") }} as position,
        {{ sums.exact("if(on_hand, units, 0)") }} as on_shelf,
        position - greatest({{ sums.exact("if(expires < lead, units, 0)") }} - recent * lead, 0) as usable,
        recent * protected * if(supplies, upstream_setting, setting) - usable as uncovered
    from known_lots
    inner join timings using (item)
    inner join policies using (policy)
    group by policy, item, recent, lead, protected, supplies, setting, upstream_setting
),

echelons as (
    select policy, replayed_lines.item, {{ sums.exact("uncovered") }} as lacks
    from replayed_lines
    inner join positions on member = positions.item
    group by policy, replayed_lines.item
),

sent as (
    select policy, source as item, {{ sums.exact("units") }} as units
    from placed_lots
    inner join replayed_items using (item)
    where placed = {{ period }}
    group by policy, source
)

select
    policy,
    item,
    replayed_items.source,
    at_source,
    supplier,
    minimum_value,
    {{ units.order_step("recent * protected") }} as step,
    step * coalesce(unit_cost, 0) as pack_value,
    greatest(ceil(minimum / step - 1e-7), 1) as fewest,
    coalesce(sent.units, 0) as gone,
    (usable - gone) / nullif(recent * protected, 0) as covered,
    coalesce(lacks, recent * cover - usable + gone, if(position - gone <= "min", "max" - position + gone, 0)) as lacking,
    if(lacking > 1e-7, greatest(ceil(lacking / step - 1e-7), fewest), 0) as packs
from positions
inner join timings using (item)
inner join echelons using (policy, item)
inner join replayed_items using (item)
inner join stock using (item)
left join sent using (policy, item)
left join (select policy as of_policy, item as sender, greatest(on_shelf, 0) as at_source from positions)
    on positions.policy = of_policy and replayed_items.source = sender
where is_due and depth = {{ depth }}
