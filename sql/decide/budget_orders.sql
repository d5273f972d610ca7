-- One row per policy and item, if the orders together would pass the budget: its packs when the money is shared out.
{% import "macros/sums.sql" as sums %}
{% from "decide/_offer.sql" import offer %}
with overspent as (
    select policy
    from order_offers as own
    inner join order_terms using (item, policy)
    left join supplier_orders as agreed using (item, policy)
    where best
    group by policy
    having {{ sums.exact("coalesce(agreed.packs, own.packs) * pack_size * unit_cost") }}
        > {{ stock.budget }}
),

offered as (
    select policy, list({{ offer }}) as offers
    from order_offers
    semi join overspent using (policy)
    inner join order_terms using (item, policy)
    group by policy
),

asked as materialized (
    select policy, settle_orders({'offers': offers, 'budget': {{ stock.budget }}, 'exact': policy = 0}) as result from offered
)

select policy, unnest(result.settled, recursive := true) from asked
