-- One row per slot from the start of history to the horizon: whether the whole business is closed in it.
{% import "staging/macros.sql" as macros %}
{% set daily = timeline.grain.frequency.daily %}
with counted as (
    select {{ macros.slot(timeline) }} as slot, sum(rows) as rows, sum(sales) as sales
    from sales_dates
    where date <= {{ timeline.last_day }}
    group by all
),

-- The whole business can close only for a holiday that all of its countries keep.
holiday_dates as (
    select date, count(distinct country) filter (is_statutory) = (select count(*) from countries) as is_statutory
    from public_holidays
    where {{ daily }}
    group by date
    having count(distinct country) = (select count(*) from countries)
),

-- A shop that shuts for a holiday may open on the day in lieu, or on a lesser holiday that once fell on the same date.
holiday_names as (
    select distinct date, concat_ws(' ', name, in_lieu) as holiday
    from public_holidays
    semi join holiday_dates using (date)
    qualify is_statutory = bool_or(is_statutory) over (partition by country, date)
),

judged as (
    select
        slot_dates.*,
        coalesce(slot_dates.date >= closed_weekdays.since, false) as weekday_closed,
        coalesce(rows, 0) as rows,
        coalesce(sales, 0) > 0 as sold,
        coalesce(surprise, 0) as surprise,
        coalesce(sum(surprise) over (partition by silences.since) >= 10, false) as empty,
        silences.until < 0 and silences.until - silences.since < {{ timeline.grain.frequency.outage }} as brief,
        holiday_dates.date is not null as is_holiday,
        holiday_dates.is_statutory,
        {{ daily }} and silences.until - silences.since < 14 and (
            strftime(slot_dates.date, '%m-%d') not between '01-04' and '12-23'
            or exists (from feasts where slot_dates.date - feasts.date between -2 and 1 and feasts.name = 'Easter')
        ) as festive
    from slot_dates
    left join counted using (slot)
    left join (from silences where kind = 'all') as silences using (slot)
    left join closed_weekdays on isodow(slot_dates.date) - 1 = closed_weekdays.weekday
    left join holiday_dates on slot_dates.date = holiday_dates.date
),

history as (
    from judged where slot <= 0 and not weekday_closed
),

-- Nothing ever sold under such a name, and that is too regular to be chance.
shut_names as (
    select name
    from slot_names
    inner join history using (slot)
    group by name
    having not bool_or(sold) and count(*) > 1 and sum(surprise) >= greatest(12, 3 * count(*))
),

shut_holidays as (
    select holiday, not bool_or(sold) and (bool_or(empty) or sum(surprise) >= 10) as shut
    from history
    inner join holiday_names using (date)
    where sold or surprise > 0
    group by holiday
),

shut_dates as (
    select date, bool_or(shut) as shut from holiday_names inner join shut_holidays using (holiday) group by date
),

decided as (
    select
        judged.*,
        not weekday_closed and not sold and (
            slot in (select slot from slot_names semi join shut_names using (name))
            -- A statutory holiday with a new name, such as a substitute day, goes by all the others.
            or coalesce(shut, is_statutory and (
                select avg((not sold)::integer) >= 0.9 and sum(surprise) >= 20 and count(*) >= 3 from history where is_statutory
            ))
            or empty and (is_holiday or festive)
            -- Zeros for every item say that the business was shut, once sales have come back to show that the feed works.
            or empty and rows > 1 and brief
        ) is true as holiday_closed
    from judged
    left join shut_dates using (date)
)

select slot, t, date, period_date, last_day, length, rows, holiday_closed, weekday_closed or holiday_closed as closed
from decided
order by slot
