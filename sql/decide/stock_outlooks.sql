-- One row per block of items: what is likely to become of their stock with these orders, in all and by period.
{% from "decide/_blocks.sql" import asking %}
with chosen as materialized (
    select order_terms.*, coalesce(order_quantity, 0) as order_quantity
    from order_terms
    left join order_choices using (item, policy)
),

{{ asking("project_stock", frequency.short) }}

select result.outlooks, result.periods, result.options from asked
