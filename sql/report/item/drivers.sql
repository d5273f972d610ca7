-- One row per detailed item, future period and driver.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, driver, round(units, 2) as units, round(sum(units) over (partition by place, driver), 1) as total
from {{ rows.derived("drivers") }} as drivers
inner join detailed_items using (item)
where abs(drivers.units) >= 0.005
order by place, driver, date
