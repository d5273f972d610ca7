-- One row: the dates, units and items of the guessed sales, and how far each covariate runs beyond them.
with sold as (
    select concat_ws(' / ', {{ (keys | map("identifier") | list) or none }}) as item, date, demand
    from raw_sales
    where demand is not null
),

span as (
    select
        min(date) as first_date,
        max(date) as last_date,
        sum(demand) as units,
        count(distinct item) as items,
        list(distinct item order by item)[:5] as examples,
        count(*) - count(distinct (item, date)) as repeats
    from sold
)

select
    *,
    [
    {% for alias in covariates %}
        (select max(date) from raw_sales where date > last_date and {{ alias | identifier }} is not null),
    {% endfor %}
    ]::date[] as planned_until
from span
