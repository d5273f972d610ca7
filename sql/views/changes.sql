-- One row per item that the current and the previous run both forecast for some date.
{% import "views/_rows.sql" as rows with context %}
with previous as (
    from csrl_store.forecasts where run_id = ({% include "views/_previous_run.sql" %})
),

compared as (
    select
        latest.run_id, item, previous.run_id as previous_run_id,
        count(*) as periods,
        sum(previous.quantity order by date) as previous_quantity,
        sum(latest.quantity order by date) as quantity
    from {{ rows.stored("forecasts") }} as latest
    join previous using (item, date)
    group by all
)

select
    *,
    quantity - previous_quantity as change,
    (quantity - previous_quantity) / nullif(previous_quantity, 0) as relative_change,
    rank() over (order by abs(quantity - previous_quantity) desc) as rank
from compared
