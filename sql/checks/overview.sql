-- One row: the extent of the sales and of the forecast, and the number of items in each state.
select
    rows,
    first_date,
    last_date,
    (select date from calendar where t = 1) as first_forecast,
    (select max(date) from calendar) as last_forecast,
    (select histogram(state) from items) as states
from input_summary
