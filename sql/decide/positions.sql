-- One row per item: its order, and the shelf and terms that led to it. The next run explains its own order against these.
{% from "macros/ordering.sql" import compared_terms %}
with stocks as (
    select
        item,
        list(lot order by lot) filter (on_hand) as held,
        coalesce(list(lot order by lot) filter (not on_hand), []) as coming
    from (select *, {'arrives': arrives, 'expires': expires, 'units': units, 'undated': undated, 'on_hand': on_hand, 'promised': promised} as lot from lots)
    group by item
)

select
    label,
    status,
    coalesce(orders.order_quantity, 0) as order_quantity,
    own_quantity,
    coalesce(withheld, 0) as withheld,
    {{ panel.timeline.origin_number }} + start as counted,
    orders.ideal_quantity,
    { {% for name in compared_terms %}{{ name | text }}: order_terms.{{ name | identifier }}, {% endfor %} } as terms,
    held,
    coming
from orders
inner join item_keys using (item)
left join order_choices using (item)
left join order_terms using (item)
left join stocks using (item)
