-- One row per weekday on which nothing sells, ever or any more, where that is too regular to be chance.
with selling as (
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
        weekdays.weekday,
        last_open.date is not null as was_open,
        coalesce(last_open.date + 1, span.first_date) as since,
        span.last_date
    from range(7) as weekdays (weekday)
    cross join span
    left join last_open using (weekday)
),

evidence as (
    select
        quiet.weekday,
        quiet.was_open,
        quiet.since,
        -- Only the weeks in which something sold show that a weekday was passed over.
        least(count(distinct date_trunc('week', selling.date)), (quiet.last_date - quiet.since + 1) // 7) as weeks,
        count(*) / (count(distinct selling.weekday) * ceil((quiet.last_date - quiet.since + 1) / 7) + 1) as chance,
        quantile_disc(selling.sales, 0.5) as usual_sales
    from quiet
    inner join selling on selling.date >= quiet.since
    group by quiet.weekday, quiet.was_open, quiet.since, quiet.last_date
)

select weekday, if(was_open, since, date '0001-01-01') as since
from evidence
where
    weeks >= if(was_open, 6, 2)
    and (pow(1 - chance, weeks) < 0.0005 or (chance > 0.75 and usual_sales * weeks >= 20))
