-- Makes this run's forecasts the last ones for their items and periods.
delete from csrl_store.live_forecasts as earlier
using csrl_store.forecasts
where forecasts.run_id = {{ run.run_id }} and forecasts.item = earlier.item and forecasts.date = earlier.date;

insert into csrl_store.live_forecasts by name
select
    {{ run.run_id }} as run_id, stored_item as item, date, step, quantity, baseline_quantity, over_cost, under_cost,
    expected, low, high, baseline_expected, baseline_low, baseline_high, model_quantity, override
from {{ located("forecasts") }}
join {{ located("items") }} using (item)
join temp.main.stored_items using (item);
