-- One row per order that was on its way when the run counted it, and that has been changed or cancelled since.
select distinct order_id
from csrl_store.order_log as earlier
inner join proposed_lines as proposed using (item)
where on_order_source = 'log' and earlier.order_date < proposed.order_date and earlier.arrival_date > proposed.counted_on
    and retired_at > (select started_at from csrl_store.runs where run_id = {{ run.run_id }}) and not {{ run.made_daily }}
order by order_id
