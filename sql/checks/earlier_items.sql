-- One row per item with sales that the previous run saw: its number now, if it is still there, and its expected demand a period.
with outlooks as (
    select item, avg(expected) as expected
    from warehouse.csrl_store.forecasts
    where run_id = {{ run.run_id }}
    group by item
)

select stored.item as stored_item, stored.label, item_keys.item, outlooks.expected
from warehouse.csrl_store.item_keys as stored
left join item_keys on stored.label = item_keys.label and item_keys.item in (select item from sold_items)
left join outlooks on stored.item = outlooks.item
where stored.item in (select item from warehouse.csrl_store.items where run_id = {{ run.run_id }} and periods > 0)
