-- One row: whether the dates keep to a day of the month, to a weekday or to neither, and the day by which months and weeks are dated.
-- A few rows may be off the pattern, as when a holiday moves a week's date.
with dates as (
    select
        date,
        rows,
        isodow(date) - 1 as weekday,
        date - lag(date) over (order by date) as gap
    from sales_dates
),

weekdays as (
    select weekday, count(*) as dates, sum(rows) as rows
    from dates
    group by weekday
    order by dates desc, rows desc, weekday
    limit 1
),

-- Day 31 stands for the end of any month.
month_days as (
    select day, count(*) as dates, sum(rows) as rows
    from dates
    inner join range(1, 32) as days (day) on day(date) = least(day, day(last_day(date)))
    group by day
    order by dates desc, rows desc, day desc
    limit 1
),

whole as (
    select
        count(*) as dates,
        sum(rows) as rows,
        min(gap) as least_gap,
        quantile_disc(gap, 0.5) as usual_gap,
        -- Such as the last working day of each month.
        count(distinct last_day(date)) = count(*) and max(day(date)) - min(day(date)) <= 5 as once_a_month,
        min(day(date)) >= 26 as late_in_month
    from dates
)

select
    case
        when month_days.dates >= greatest(2, whole.dates / 2) and month_days.rows >= 0.95 * whole.rows then 'month'
        when whole.once_a_month and weekdays.dates < whole.dates and whole.dates > 2 then 'month'
        when weekdays.dates >= greatest(2, whole.dates / 2) and weekdays.rows >= 0.95 * whole.rows then 'week'
        when weekdays.dates >= 0.8 * whole.dates and whole.usual_gap = 7 and whole.least_gap >= 4 then 'week'
        else 'day'
    end as unit,
    weekdays.weekday,
    if(whole.late_in_month and month_days.dates < whole.dates, 31, month_days.day) - 1 as month_offset
from whole
left join weekdays on true
left join month_days on true
