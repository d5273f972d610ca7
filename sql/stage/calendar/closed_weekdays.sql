-- One row per weekday on which nothing sells, ever or any more, where that is too regular to be chance.
with limits as (
    select
        -- Holidays can shut the same weekday for some weeks running, so one that was open needs longer.
        2 as least_weeks, 6 as least_weeks_if_was_open,
        0.0005 as significance,
        -- A young business needs less time if it sells on most days, and this many sales were to be expected.
        0.75 as most_days, 20 as least_missed_sales
),

selling as (
    select date, sales, isodow(date) - 1 as weekday
    from sales_dates
    where sales > 0 and {{ daily }}
),

span as (
    select min(date) as first_date, max(date) as last_date from selling
),

-- A demand that is unknown is no sign of being closed.
last_open as (
    select isodow(date) - 1 as weekday, max(date) as date
    from raw_sales
    where date <= (select last_date from span) and (demand > 0 or demand is null)
    group by all
),

quiet as (
    select
        weekday,
        last_open.date is not null as was_open,
        coalesce(last_open.date + 1, first_date) as since,
        last_date - since + 1 as days
    from range(7) as weekdays (weekday)
    cross join span
    left join last_open using (weekday)
),

-- How the other weekdays sold meanwhile. One more day with no sale keeps the share below 1.
evidence as (
    select
        quiet.weekday,
        was_open,
        since,
        days // 7 as weeks,
        count(*) / (count(distinct selling.weekday) * ceil(days / 7) + 1) as share_selling,
        quantile_disc(sales, 0.5) as median_sales
    from quiet
    inner join selling on selling.date >= since
    group by quiet.weekday, was_open, since, days
),

judged as (
    select
        *,
        weeks >= if(was_open, least_weeks_if_was_open, least_weeks) as has_lasted,
        -- The binomial chance of no sale in any of the weeks.
        pow(1 - share_selling, weeks) < significance as is_unlikely,
        share_selling > most_days and median_sales * weeks >= least_missed_sales as is_busy
    from evidence
    cross join limits
)

select weekday, if(was_open, since, date '0001-01-01') as since
from judged
where has_lasted and (is_unlikely or is_busy)
