-- Makes this run's forecasts the last ones for their items and periods.
delete from csrl_store.live_forecasts as earlier
using csrl_store.forecasts
where forecasts.run_id = {{ run.run_id }} and forecasts.item = earlier.item and forecasts.date = earlier.date;

insert into csrl_store.live_forecasts by name
select
    {{ run.run_id }} as run_id, stored_item as item, date, step, quantity, baseline_quantity, over_cost,
    coalesce(period_under_cost, under_cost) as under_cost,
    expected, low, high, baseline_expected, baseline_low, baseline_high, model_quantity, override, supply, planned, carries
from {{ located("forecasts") }}
join {{ located("items") }} using (item)
{% if "expected_supply" in written %}
left join {{ located("expected_supply") }} using (item, step)
{% else %}
-- With no stock to go by, a shop may provide the whole horizon's total at once.
left join (
    select item, quantity as total, null::double as planned, true as carries from {{ located("totals") }}
) using (item)
cross join lateral (select case when step = 1 then total else 0 * total end as supply)
{% endif %}
join temp.main.stored_items using (item);
