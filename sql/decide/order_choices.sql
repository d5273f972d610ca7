-- One row per policy and item that can be ordered: its order, and what made it differ from the item's own best.
with settled as (
    select
        item,
        policy,
        ideal_quantity,
        own.packs as own_packs,
        coalesce(supplier_orders.packs, own.packs) as agreed_packs,
        {{ "coalesce(budget_orders.packs, agreed_packs)" | sql if stock.budget is not none else "agreed_packs" | sql }} as final_packs
    from order_offers as own
    left join supplier_orders using (item, policy)
{% if stock.budget is not none %}
    left join budget_orders using (item, policy)
{% endif %}
    where best
{% if config.network %}
    union all
    select item, policy, ideal_quantity, own_packs, packs, packs from (select unnest(transfers, recursive := true) from network_plans)
{% endif %}
)

select
    item,
    policy,
    ideal_quantity,
    final_packs as packs,
    round(own_packs * pack_size, 9) as own_quantity,
    round(final_packs * pack_size, 9) as order_quantity,
    case
        when final_packs <> agreed_packs then 'budget'
        when final_packs = own_packs then null
        when source is not null then 'shortage'
        when max(final_packs) over (partition by policy, basket) = 0 then 'supplier_wait'
        else 'supplier_minimum'
    end as changed_by
from settled
inner join order_terms using (item, policy)
