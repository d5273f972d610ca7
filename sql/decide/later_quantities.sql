-- One row per later order: its packs, if demand until it is placed is as expected.
{% from "decide/_blocks.sql" import asking %}
with chosen as materialized (
    select order_terms.*, order_quantity
    from order_terms
    inner join order_choices using (item, policy)
    semi join later_orders using (item)
),

{{ asking("plan_orders", frequency.short, with_later_orders=true) }}

select unnest(result.planned, recursive := true) from asked
