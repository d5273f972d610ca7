-- One row per country and period: its public holidays, and its cell in each term of the calendar, with -1 for none.
-- A term is a way of sorting periods into cells that share a factor: the term `weekday` has seven.
-- A holiday's cell is its name and a distance, as in 'Christmas Day -2'. Lesser days are those in lieu, and observances.
{% import "macros/staging.sql" as macros %}
{% set by_period = timeline.by_period %}
{% set HOLIDAY_TERMS = ("holiday", "second_holiday", "third_holiday") %}
{# A lesser day yields to a holiday in its own period, but not to one in the next. #}
{% set LESSER = 0.5 %}
{% macro cell(value) %}if(({{ value | sql }}) is null, -1, dense_rank() over (order by {{ value | sql }}))::integer{% endmacro %}
with periods as (
    select country, t, length, last_day, last_day - {{ frequency.days // 2 }} as middle
    from calendar
    cross join (select distinct country from items)
    where t > {{ -frequency.seasons }}
),

holiday_periods as (
    select country, date, name, in_lieu, term, {{ macros.slot(by_period) }} as t from public_holidays
),

-- A day in lieu is not the holiday over again. It goes by earlier ones, or else by its distance from the holiday.
days_in_lieu as (
    from holiday_periods where in_lieu is not null and {{ frequency.days <= 7 }}
),

repeated_in_lieu as (
    select country, t, term, name, name || ' ' || in_lieu as cell
    from days_in_lieu
    semi join (from days_in_lieu semi join periods using (country, t) where t <= 0) using (country, name, in_lieu)
    -- 24 December is still Christmas Eve when Christmas is observed on it.
    anti join observances using (country, date)
),

-- There are three terms for holidays, so that those that meet each keep a factor. In each, a period goes by the nearest.
-- People shop ahead, so a holiday counts from four days or one week before it, until two days after.
nearest as (
    from (
        select periods.country, periods.t, term, name, name || ' ' || (periods.t - near.t) as cell, abs(periods.t - near.t) as distance
        from periods
        inner join holiday_periods as near
            on periods.country = near.country and periods.t - near.t between {{ (-4, -1, 0)[(frequency.days > 1) + (frequency.days > 7)] }} and {{ 2 if frequency.daily else 0 }}
        where in_lieu is null
        union all
        select *, {{ LESSER }} as distance from repeated_in_lieu
    )
    qualify row_number() over (partition by country, t, term order by distance, cell) = 1
),

around as (
    select
        country,
        t,
    {% for column in HOLIDAY_TERMS %}
        min(cell) filter (term = {{ loop.index0 }}) as {{ column | identifier }},
    {% endfor %}
    from nearest
    group by all
),

lesser_days as (
    select country, t, min(in_lieu) as in_lieu, min(name) filter (in_lieu is null) as observance, coalesce(observance, min(name)) as name
    from (
        select country, t, name, in_lieu from days_in_lieu
        union all by name
        select country, {{ macros.slot(by_period) }} as t, name from observances where {{ frequency.days <= 7 }}
    )
    group by country, t
),

named as (
    select country, t, string_agg(distinct name, ' and ' order by name) as holiday_name
    from (
        from (
            select country, t, name, distance from nearest
            union all
            select country, t, name, {{ LESSER }} as distance from lesser_days
        )
        qualify distance = min(distance) over (partition by country, t)
    )
    group by all
),

-- The days before a feast, and those that hang on Easter: Carnival, Ascension, Pentecost and Corpus Christi.
-- Carnival often meets the lunar new year, so each feast has a term of its own.
moving as (
    select
        t,
        min(t - eve) filter (name = 'Easter') as feast,
        min(t - eve) filter (name <> 'Easter') as lunar_feast,
        min(name) as feast_name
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
    -- A week's place in its month, for pay days.
    (day(last_day) // 4)::integer as day_of_month,
{% endif %}
{% if features.holidays %}
    {{ cell("in_lieu") }} as in_lieu,
    {% for column in HOLIDAY_TERMS %}
    {{ cell(column) }} as {{ column | identifier }},
    {% endfor %}
{% endif %}
{# The earlier of two terms that coincide takes their effect. A feast can stay in one month for years. #}
{% if features.yearly and frequency.days <= 14 %}
    {{ cell("feast") }} as feast,
    {{ cell("lunar_feast") }} as lunar_feast,
{% endif %}
{% if features.holidays %}
    {{ cell("observance") }} as observance,
{% endif %}
{% if features.yearly %}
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
    {{ cell("lunar_feast") }} as lunar_feast,
    {% endif %}
{% endif %}
from periods
left join named using (country, t)
left join around using (country, t)
left join lesser_days using (country, t)
left join moving using (t)
left join counted using (country, t)
left join (select country, t - 1 as t, holidays from counted) as next using (country, t)
