-- One row per run, item, date and driver.
{% import "store/views/_rows.sql" as rows with context %}
select
    run_id, item, date,
    unnest(list_concat(drivers, ['remainder'])) as driver,
    unnest(list_concat(units, [expected - list_aggregate(units, 'sum')])) as units
from {{ rows.stored("explanations") }} as explanations
join {{ rows.stored("forecasts") }} as forecasts using (run_id, item, date)
