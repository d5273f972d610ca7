-- One row per line that has been issued for the dates of the run's orders, and that a new order would so replace.
-- If the user's open orders have grown by an order, the run has counted it already, and proposes only what to add.
{% import "macros/sums.sql" as sums %}
with now as (
    select
        label, min(order_date) as order_date, min(on_order) as on_order, min(stock_on_arrival) as stock_on_arrival,
        bool_or(on_order_source = 'given') as is_given
    from proposed_lines
    group by label
),

lines as materialized (
    select
        order_log.*,
        label,
        if(is_given, least(
            greatest(now.on_order - order_log.on_order, now.stock_on_arrival - order_log.stock_on_arrival, 0),
            coalesce(now.on_order, 0), issued_quantity
        ), 0) as counted
    from csrl_store.order_log
    inner join csrl_store.item_keys using (item)
    left join now using (label)
    where status = 'issued' and order_log.order_date >= coalesce(now.order_date, (select min(order_date) from now))
)

select * exclude (counted)
from lines
where order_id not in (select order_id from lines group by order_id having {{ sums.exact("2 * counted - issued_quantity") }} > 0)
