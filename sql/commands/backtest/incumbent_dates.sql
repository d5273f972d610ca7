-- One row per date of the user's own quantities: its period, and how many such dates the period has.
-- Days are summed to weeks or months, so a first or last period that the table covers only in part is left out.
{% import "macros/staging.sql" as macros %}
with dates as (
    select
        date,
        {{ macros.slot(timeline.by_period) }} as t,
        count(*) over (partition by t) as dates,
        t > min(t) over () and t < max(t) over () as is_inner
    from (select distinct date from incumbent_rows where date is not null)
)

select date, t, dates
from dates
qualify dates >= coalesce(min(dates) filter (is_inner) over (), max(dates) over ())
