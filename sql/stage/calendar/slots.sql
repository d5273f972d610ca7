-- One row per slot from the start of history to the horizon: whether the whole business is closed in it.
{% import "macros/staging.sql" as macros %}
{% set grain = timeline.grain.frequency %}
with limits as (
    -- A chance of exp(-10), or about one in 20,000.
    select 10 as least_surprise
),

counted as (
    select {{ macros.slot(timeline) }} as slot, sum(rows) as rows, sum(sales) as sales
    from sales_dates
    where date <= {{ timeline.last_day }}
    group by all
),

described as (
    select
        slot_dates.*,
        coalesce(date >= closed_weekdays.since, false) as weekday_closed,
        coalesce(rows, 0) as rows,
        coalesce(sales, 0) > 0 as has_sold,
        surprise,
        sum(surprise) over (partition by silences.since) >= least_surprise as is_silent,
        silences.until - silences.since < {{ grain.outage }} as is_brief,
        silences.until < 0 as has_ended,
        -- A refit, as in feeds/outages.sql. A longer closure, or one that came last year too, is a time of year.
        {{ grain.days <= 7 }} and silences.until - silences.since < {{ grain.long }} and silences.since > {{ -2 * grain.long }}
        and count(last_year) over (partition by silences.since) < count(*) over (partition by silences.since) / 2 as was_pause,
        {{ grain.daily }} and date in (select date from public_holidays) as is_holiday,
        -- From Christmas Eve to 3 January, and from Good Friday to Easter Monday.
        {{ grain.daily }} and (
            strftime(date, '%m-%d') not between '01-04' and '12-23'
            or exists (from feasts where slot_dates.date - feasts.date between -2 and 1 and feasts.name = 'Easter')
        ) as is_festive
    from slot_dates
    cross join limits
    left join counted using (slot)
    left join (from silences where kind = 'all') as silences using (slot)
    left join (select slot + {{ grain.year }} as slot, true as last_year from silences where kind = 'all') using (slot)
    left join closed_weekdays on isodow(date) - 1 = closed_weekdays.weekday
),

-- Nothing ever sold under such a name, and that is too regular to be chance.
closing_names as (
    select name
    from slot_names
    inner join described using (slot)
    where slot <= 0 and not weekday_closed
    group by name, least_times
    having not bool_or(has_sold) and count(*) >= least_times and sum(surprise) >= (select least_surprise from limits)
),

judged as (
    select
        *,
        slot in (select slot from slot_names semi join closing_names using (name)) as always_closes,
        -- Zeros for every item say that the business was shut, once sales have come back to show that the feed works.
        is_silent and (is_holiday or is_brief and is_festive or (is_brief or was_pause) and rows > 1 and has_ended) as closed_this_time
    from described
)

select
    slot, t, date, period_date, last_day, length, rows,
    not weekday_closed and (always_closes or closed_this_time) is true as holiday_closed,
    weekday_closed or holiday_closed as closed
from judged
order by slot
