-- One row per line that has been issued for the dates of the run's orders, and that a new order would so replace.
-- `listed` is the part of it that the user's open orders have since come to hold, so that the run has counted it already.
-- An order whose lines are all listed is left alone, and the run proposes only what to add.
with limits as (
    -- An earlier order may have come as this one was listed. Then only the stock on arrival rises, by nearly the whole line.
    select 0.9 as nearly
),

now as (
    select
        label, min(order_date) as order_date, min(on_order) as on_order, min(stock_on_arrival) as stock_on_arrival,
        bool_or(on_order_source = 'given') as is_given
    from proposed_lines
    group by label
)

select
    order_log.*,
    label,
    case
        when is_given is not true or now.on_order is null then 0
        when now.on_order >= nearly * issued_quantity and now.stock_on_arrival - order_log.stock_on_arrival >= nearly * issued_quantity then issued_quantity
        else least(greatest(now.on_order - order_log.on_order, 0), issued_quantity)
    end as listed
from csrl_store.order_log
inner join csrl_store.item_keys using (item)
left join now using (label)
cross join limits
where status = 'issued' and order_log.order_date >= coalesce(now.order_date, (select min(order_date) from now))
qualify {{ with_listed }} or not bool_and(2 * listed >= issued_quantity) over (partition by order_id) or max(listed) over (partition by order_id) = 0
