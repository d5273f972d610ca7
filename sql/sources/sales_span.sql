-- One row: the dates of the guessed sales, their usual spacing, and how far each covariate runs beyond them.
with sold as (
    select date, date - lag(date) over (order by date) as gap
    from (select distinct date from source_sales where demand is not null)
),

span as (
    select min(date) as first_date, max(date) as last_date, median(gap) as usual_gap from sold
)

select
    any_value(first_date),
    any_value(last_date),
    any_value(usual_gap),
    [
    {% for alias in covariates %}
        max(date) filter (date > last_date and {{ alias | identifier }} is not null),
    {% endfor %}
    ]::date[] as planned_until
from source_sales cross join span
