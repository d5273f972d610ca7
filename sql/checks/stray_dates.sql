-- One row per date that a long gap parts from the body of the sales, or that is centuries old.
with gaps as (
    select
        date,
        date - lag(date) over (order by date) as gap,
        row_number() over (order by date) - 1 as dates_before,
        count(*) over () - dates_before as dates_after,
        sum(rows) over (order by date desc) as rows_after,
        sum(rows) over () - rows_after as rows_before
    from sales_dates
),

usual as (
    select
        (select quantile_disc(gap, 0.5) from gaps) as gap,
        (select quantile_disc(rows, 0.5) from sales_dates) as rows
),

breaks as (
    select
        gaps.date,
        -- The stray side is the smaller; if they tie, the one further from today.
        (rows_after, gaps.date <= {{ today }}) < (rows_before, true) as later
    from gaps
    cross join usual
    where
        gaps.gap > 3660
        or (
            gaps.gap > greatest(366, 20 * usual.gap)
            and least(dates_before, dates_after) <= greatest(1, (dates_before + dates_after) / 20)
        )
        -- A few rows well after the end of a busy table would move the origin.
        or (gaps.gap > greatest(31, 4 * usual.gap) and rows_after < usual.rows / 4 and gaps.date <= {{ today }})
),

strays as (
    select date
    from sales_dates
    where
        date >= (select min(date) from breaks where later)
        or date < (select max(date) from breaks where not later)
        or year(date) < 1800
)

select format('{} (item {})', date, min(item_keys.label)) as example, count(*) as count
from raw_sales
semi join strays using (date)
inner join item_keys using (item)
where demand is not null
group by date
