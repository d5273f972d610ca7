-- One row per policy and item whose supplier has a minimum value or a cost per order, and is wanted for anything:
-- its packs, once the supplier's order has been filled up, or put off.
{% import "macros/sums.sql" as sums %}
{% from "decide/_offer.sql" import offer %}
with baskets as (
    select
        policy,
        list({{ offer }}) as offers,
        {{ sums.exact("if(best, packs * pack_size * unit_cost, 0)") }} < max(minimum_value) as falls_short
    from order_offers
    inner join order_terms using (item, policy)
    where minimum_value + order_cost > 0
    group by policy, basket
    having bool_or(best and packs > 0)
),

asked as materialized (
    select policy, settle_orders({'offers': offers, 'budget': null::double, 'exact': falls_short and policy = 0}) as result
    from baskets
)

select policy, unnest(result.settled, recursive := true) from asked
