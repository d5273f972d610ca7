-- One row per line of the orders that the planner's file names, or of those that have since replaced them.
select order_log.*, label, 0 as listed
from csrl_store.order_log
inner join csrl_store.item_keys using (item)
where order_id in (
    select max(order_id) from csrl_store.order_log
    where first_id in (select first_id from csrl_store.order_log where order_id in (select order_id from raw_edits))
    group by first_id
)
