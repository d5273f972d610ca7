-- One row per rule and item that is bought in this period: its order, in whole packs.
-- A supplier's order below the minimum is scaled up if an item would run out, and otherwise waits.
-- A budget goes first to the items with the least cover.
{% set by_supplier %}
    (partition by policy, supplier order by item rows between unbounded preceding and unbounded following)
{% endset %}
with valued as (
    select *, sum(packs * pack_value) over {{ by_supplier }} as worth, min(covered) over {{ by_supplier }} < 1 as urgent
    from rule_wishes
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
