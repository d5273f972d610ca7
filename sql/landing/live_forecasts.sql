-- Makes this run's forecasts the last ones for their items and periods.
delete from csrl_store.live_forecasts as earlier
using csrl_store.forecasts
where forecasts.run_id = {{ run.run_id }} and forecasts.item = earlier.item and forecasts.date = earlier.date;

insert into csrl_store.live_forecasts by name
select run_id, item, date, step, quantity, baseline_quantity, over_cost, under_cost
from csrl_store.forecasts
join csrl_store.items using (run_id, item)
where run_id = {{ run.run_id }};
