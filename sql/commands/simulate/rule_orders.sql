-- One row per rule and item that is reviewed in this period: its order, in whole packs.
-- A supplier's order below the minimum is scaled up if an item would run out, and otherwise waits.
-- A budget goes first to the items with the least cover.
{% import "macros/sums.sql" as sums %}
{% import "macros/units.sql" as units %}
{% set by_supplier %}
    (partition by policy, supplier order by item rows between unbounded preceding and unbounded following)
{% endset %}
with positions as (
    select
        policy,
        item,
        arrival - reviews.placed as lead,
        next_arrival - reviews.placed as protected,
        {{ sums.exact("units") }} as position,
        {{ sums.exact("if(expires < arrival, units, 0)") }} as expiring
    from reviews
    inner join held_lots using (item)
    where reviews.placed = {{ period }}
    group by policy, item, lead, protected
),

wanted as (
    select
        policy,
        item,
        supplier,
        minimum_value,
        {{ units.order_step("recent * protected") }} as step,
        step * coalesce(unit_cost, 0) as pack_value,
        greatest(ceil(minimum / step - 1e-7), 1) as fewest,
        position - greatest(expiring - recent * lead, 0) as usable,
        usable / nullif(recent * protected, 0) as covered,
        coalesce(
            recent * coalesce(factor * protected, cover) - usable, if(position <= "min", "max" - position, 0)
        ) as lacking,
        if(lacking > 1e-7, greatest(ceil(lacking / step - 1e-7), fewest), 0) as packs
    from positions
    inner join (from replayed_policies where not ours) using (policy)
    inner join (from replayed_demand where period = {{ period }}) using (item)
    inner join replayed_items using (item)
    inner join stock using (item)
),

valued as (
    select *, sum(packs * pack_value) over {{ by_supplier }} as worth, min(covered) over {{ by_supplier }} < 1 as urgent
    from wanted
),

filled as (
    select * replace (case
        when worth >= minimum_value - 1e-7 then packs
        when worth > 0 and urgent then ceil(packs * minimum_value / worth)
        else 0
    end as packs)
    from valued
),

afforded as (
    select
        *,
{% if stock.budget is not none %}
        {{ stock.budget }} - sum(packs * pack_value) over (partition by policy order by covered, item) + packs * pack_value as money,
        least(packs, floor(greatest(money, 0) / nullif(pack_value, 0) + 1e-7)) as affordable,
        if(affordable >= fewest, affordable, 0) as final_packs
{% else %}
        packs as final_packs
{% endif %}
    from filled
)

select policy, item, round(final_packs * step, 9) as order_quantity
from afforded
{% if stock.budget is not none %}
qualify sum(final_packs * pack_value) over {{ by_supplier }} >= minimum_value - 1e-7
{% endif %}
