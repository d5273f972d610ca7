-- One row per cutoff, item and period that can be scored: the user's own quantity.
-- Of several, it is the last one made by the morning after the cutoff, so both sides knew the same sales.
with windows as (
    select origins.date as cutoff, origins.last_day, periods.t, periods.date
    from calendar as origins
    inner join calendar as periods on periods.t between origins.t + 1 and origins.t + {{ panel.horizon }}
    where origins.last_day in ({{ cutoffs }})
),

offered as (
    select cutoff, last_day, item, windows.date, given.date as part, made_on, quantity
    from incumbent_rows as given
    inner join incumbent_dates using (date)
    inner join windows using (t)

    union all

    select cutoff, last_day, item, windows.date, null as part, made_on, quantity
    from incumbent_rows as given
    cross join windows
    where given.date is null
),

known_then as (
    from offered
    where made_on is null or made_on <= last_day + 1
    qualify row_number() over (partition by cutoff, item, date, part order by made_on desc) = 1
)

select cutoff, item, date, sum(quantity order by part) as quantity
from known_then
semi join outcomes using (item, date)
group by cutoff, item, date
