-- One row per period that can bear on an order: its dates, and whether the shop is closed.
select order_periods.* replace (
    coalesce(calendar.closed, {{ frequency.daily }} and isodow(order_periods.date) - 1 in (select weekday from closed_weekdays)) as closed
)
from order_periods
left join calendar using (t)
