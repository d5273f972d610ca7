-- One row: the days of the first period after the origin, and that of the last sale, whether it was used or not.
select first_day, last_day, (select max(date) from raw_sales where demand > 0) as last_sale
from order_periods
where t = 1
