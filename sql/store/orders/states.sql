-- One row per order that is named: whether any line of it stands, and the last order to take its place.
select
    order_id,
    bool_or(status = 'issued') as stands,
    (select max(order_id) from csrl_store.order_log as later where later.first_id = named.first_id and later.order_id > named.order_id) as successor
from csrl_store.order_log as named
where order_id in ({{ order_ids }})
group by order_id, first_id
