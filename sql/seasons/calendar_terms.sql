-- One row per country and period: its public holidays, and its cell in each term of the calendar, with -1 for none.
{% import "staging/macros.sql" as macros %}
{% set by_period = panel.timeline.by_period %}
{% set HOLIDAY_TERMS = ("holiday", "second_holiday", "third_holiday") %}
{% macro cell(value) %}if(({{ value | sql }}) is null, -1, dense_rank() over (order by {{ value | sql }}))::integer{% endmacro %}
with periods as (
    select country, t, length, last_day, last_day - {{ frequency.days // 2 }} as middle
    from (select t, length, last_day from calendar union all by name from later_periods)
    cross join (select distinct country from items)
    where t > {{ -frequency.seasons }}
),

holiday_periods as (
    select country, date, name, in_lieu, term, {{ macros.slot(by_period) }} as t from public_holidays
),

-- In each term, a period goes by the nearest holiday, if one is near. Holidays that meet are in different terms.
nearest as (
    select periods.country, periods.t, term, name, periods.t - near.t as periods_after
    from periods
    inner join holiday_periods as near
        on periods.country = near.country and periods.t - near.t between {{ (-4, -1, 0)[(frequency.days > 1) + (frequency.days > 7)] }} and {{ 2 if frequency.daily else 0 }}
    where in_lieu is null
    qualify row_number() over (partition by periods.country, periods.t, term order by abs(periods_after), name, periods_after) = 1
),

around as (
    select
        country,
        t,
    {% for column in HOLIDAY_TERMS %}
        min(name || ' ' || periods_after) filter (term = {{ loop.index0 }}) as {{ column | identifier }},
    {% endfor %}
    from nearest
    group by all
),

-- A day in lieu is not the holiday over again: 24 December is still Christmas Eve when Christmas is observed on it.
lesser_days as (
    select country, t, min(in_lieu) as in_lieu, min(name || if(in_lieu is null, '', ' in lieu')) as lesser_day, min(name) as name
    from (
        select country, t, name, in_lieu from holiday_periods where in_lieu is not null
        union all by name
        select country, {{ macros.slot(by_period) }} as t, name from observances
    )
    where {{ frequency.days <= 7 }}
    group by all
),

named as (
    select country, t, string_agg(distinct name, ' and ' order by name) as holiday_name
    from (
        from (
            select country, t, name, abs(periods_after) as distance from nearest
            union all
            select country, t, name, 0.5 as distance from lesser_days
        )
        qualify distance = min(distance) over (partition by country, t)
    )
    group by all
),

-- The days before a feast, and those that hang on Easter: Carnival, Ascension, Pentecost and Corpus Christi.
moving as (
    select t, min(name || ' ' || (t - eve)) as feast, min(name) as feast_name
    from (
        select name, {{ macros.slot(by_period, "date + days") }} as t, {{ macros.slot(by_period, "date - 1") }} as eve
        from feasts, (select range::integer as days from range(-53, 61))
        where case
            when {{ frequency.days > 14 }} then days = -1
            when name <> 'Easter' then days between -14 and 9
            else days between -14 and 7 or {{ frequency.daily }} and (days <= -46 or days in (38, 39, 40, 48, 49, 50, 59, 60))
        end
    )
    group by t
),

counted as (
    select country, t, count(distinct date) as holidays from holiday_periods group by all
)

select
    country,
    t,
    length,
    holiday_name,
    feast_name,
    coalesce(counted.holidays, 0) as holidays,
    coalesce(next.holidays, 0) as holidays_next,
{% if frequency.daily %}
    isodow(last_day)::integer as weekday,
    if(last_day(last_day) - last_day < 3, 31 - (last_day(last_day) - last_day), day(last_day))::integer as day_of_month,
{% elif frequency.days == 7 %}
    (day(last_day) // 4)::integer as day_of_month,
{% endif %}
{% if holidays %}
    {% for column in HOLIDAY_TERMS %}
    {{ cell(column) }} as {{ column | identifier }},
    {% endfor %}
    {{ cell("in_lieu") }} as in_lieu,
{% endif %}
{# The earlier of two terms that coincide takes their effect. A feast can stay in one month for years. #}
{% if yearly and frequency.days <= 14 %}
    {{ cell("feast") }} as feast,
{% endif %}
{% if holidays %}
    {{ cell("lesser_day") }} as lesser_day,
{% endif %}
{% if yearly %}
    {% if frequency.daily %}
    (100 * month(last_day) + least(day(last_day), if(month(last_day) = 2, 28, 31)))::integer as time_of_year,
    (100 * month(last_day) + 10 * ((day(last_day) - 1) // 7) + isodow(last_day))::integer as weekday_of_month,
    {% elif frequency.months %}
    month(last_day)::integer as time_of_year,
    {% elif frequency.days > 7 %}
    floor((dayofyear(middle) - 1) / 366 * {{ frequency.year }})::integer as time_of_year,
    {% else %}
    -- Counted from Christmas, so that its week is always the same cell.
    least((dayofyear(last_day + 7) - 1) // {{ frequency.days }}, {{ frequency.year - 1 }})::integer as time_of_year,
    {% endif %}
    {% if frequency.days > 14 %}
    {{ cell("feast") }} as feast,
    {% endif %}
{% endif %}
from periods
left join named using (country, t)
left join around using (country, t)
left join lesser_days using (country, t)
left join moving using (t)
left join counted using (country, t)
left join (select country, t - 1 as t, holidays from counted) as next using (country, t)
