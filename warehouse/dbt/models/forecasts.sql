-- One row per product and day of the coming week.
select * exclude (origin)
from {{ ref('forecast_history') }}
where origin = (select max(origin) from {{ ref('forecast_history') }})
