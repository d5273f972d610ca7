-- One row per policy, item and number of packs: its expected cost, and whether it is the item's best on its own.
-- Only an item that shares a supplier's terms or a budget has more rows than its best.
{% from "decide/_blocks.sql" import asking %}
with chosen as materialized (
    from order_terms where orders and {{ "true" | sql if with_transfers else "source is null and (placed = 0 or waits)" | sql }}
),

{{ asking("offer_orders", frequency.short) }}

select unnest(result.offers, recursive := true) from asked
