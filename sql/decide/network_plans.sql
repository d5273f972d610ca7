-- One row per network of one product: its transfers, and what each source must expect from the places below it.
{% from "decide/_blocks.sql" import asking %}
with chosen as materialized (
    from order_terms qualify max(depth) over (partition by family) > 0
),

{{ asking("plan_transfers", frequency.short, block="family") }}

select result.transfers, result.downstream from asked
