-- One row per slot and name under which it recurs, such as 12-25, the fourth Thursday of November, a holiday, or a planned flag's value.
-- The business must have been closed under a name `least_times` before the name itself counts as a closure.
{% import "macros/staging.sql" as macros %}
with days as (
    select slot, date from slot_dates where {{ timeline.grain.frequency.daily }}
)

select slot, 2 as least_times, unnest([
    strftime(date, '%m-%d'),
    strftime(date, '%m %a ') || ((day(date) - 1) // 7),
    strftime(date, '%m %a -') || ((last_day(date) - date) // 7)
]) as name
from days
union all
-- From Carnival to Corpus Christi, in Easter's case.
select slot, 2, name || ' ' || days_after
from days
inner join (select name, date + days_after::integer as date, days_after from feasts, range(-50, 61) as around (days_after)) using (date)
union all
-- A shop that shuts for a holiday may open on the day in lieu.
select distinct slot, 1, concat_ws(' ', 'holiday', name, in_lieu)
from days
inner join public_holidays using (date)
union all
-- So a holiday that is new, such as a substitute day, goes by all the others.
select slot, 3, 'statutory in every country'
from days
inner join public_holidays using (date)
where is_statutory
group by slot
having count(distinct country) = (select count(*) from countries)
{% for table, flag in flags %}
union all
(
    select {{ macros.slot(timeline) }} as slot, 2, {{ ("flag " ~ loop.index ~ " ") | text }} || min({{ flag }})
    from {{ table | identifier }}
    where (select bool_and({{ flag }} in (0, 1)) from {{ table | identifier }} where date <= {{ timeline.last_day }})
    group by slot
    having min({{ flag }}) = max({{ flag }})
)
{% endfor %}
