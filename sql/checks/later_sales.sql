-- One row per date with sales that are too late to be history.
select date::varchar as example, rows as count
from sales_dates
where date > {{ after }} and date <= {{ until }}
