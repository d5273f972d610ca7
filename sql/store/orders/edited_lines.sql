-- One row per line of the planner's file that is for a known item: the line that it amends, or else csrl's proposal.
-- A row that was added to an order's file joins that order. Its packs count if only they were changed.
{% from "store/orders/_terms.sql" import terms %}
with orders as (
    select order_id, supplier, min(order_date) as order_date, min(arrival_date) as arrival_date from standing_lines group by all
),

matched as (
    select
        edits.* exclude (order_id),
{% if names_orders %}
        coalesce(standing.order_id, joined.order_id, (select min(order_id) from orders)) as order_id,
{% else %}
        standing.order_id,
{% endif %}
        if(standing.label is null or not {{ names_orders }}, proposed.proposed_quantity, standing.proposed_quantity) as proposed_quantity,
        coalesce(standing.issued_quantity, 0) as issued_quantity,
        coalesce(printed.issued_quantity, proposed.proposed_quantity) as printed_quantity,
        standing.label is null as is_added,
{% for name in terms + ("supplier", "order_date") %}
        if(is_added or not {{ names_orders }}, proposed.{{ name | sql }}, standing.{{ name | sql }}) as {{ name | sql }},
{% endfor %}
    from edits
    left join proposed_lines as proposed on edits.label = proposed.label and coalesce(day = proposed.arrival_date, true)
    left join standing_lines as standing on edits.label = standing.label and coalesce(day = standing.arrival_date, true)
    left join (from csrl_store.order_log inner join csrl_store.item_keys using (item)) as printed
        on edits.order_id = printed.order_id and edits.label = printed.label and day is null
    left join orders as joined on joined.supplier is not distinct from proposed.supplier
    -- A list of goods made each day has a quantity only for the first, and a day that has passed can no longer change.
    where edits.label is not null and coalesce(proposed.label, standing.label) is not null
    qualify row_number() over (partition by line, day order by proposed.order_date, standing.order_date, joined.order_id) = 1
),

weighed as (
    select
        *,
        round(packs * pack_size, 9) as packed,
        abs(packed - quantity) > 1e-6 * pack_size as disagree,
        abs(packed - printed_quantity) < 1e-6 * pack_size as packs_kept,
        abs(quantity - printed_quantity) < 1e-6 * pack_size as units_kept
    from matched
)

select
    weighed.* replace (
        if(quantity is null and packs_kept is not true or disagree and units_kept, packed, quantity) as quantity
{% if names_orders %},
        orders.supplier as supplier,
        if(is_added and weighed.supplier is distinct from orders.supplier, 0, proposed_quantity) as proposed_quantity,
        if(is_added and day is null, orders.order_date, weighed.order_date) as order_date,
        -- The item's own lead time holds.
        if(is_added and day is null, orders.order_date + (weighed.arrival_date - weighed.order_date)::integer, weighed.arrival_date) as arrival_date
{% endif %}
    ),
    (disagree and not packs_kept and not units_kept) is true as is_unclear
from weighed
{% if names_orders %}
inner join orders using (order_id)
{% endif %}
