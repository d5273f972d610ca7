-- One row per item and past period: what is looked up a year before a target.
{% import "macros/windows.sql" as w %}
{% import "macros/seasons.sql" as seasons with context %}
{% import "state/_state.sql" as state with context %}
{% if rolling %}
-- The state has the rows that can be reached. The origin's own needs only the mean of its year.
with earlier as (
    from {{ state.shifted("stored_settled_years") }}
),

later as (
    select item, sum(units / shift) as total, count(units) as known from item_levels where t > {{ -since }} group by item
)

select * exclude (total, known) from earlier
union all by name
select item, 0 as t, (coalesce(earlier.total, 0) + coalesce(later.total, 0)) / nullif(earlier.known + coalesce(later.known, 0), 0) as year_mean
from earlier
left join later using (item)
where t = {{ 1 - frequency.year }}
{% else %}
with periods as (
    select
        item,
        t,
        scale,
        -- Last year's effects were estimated from this year's demand, so dividing by them would give the target away.
        avg(units / shift) over (history rows between {{ frequency.year_smoothing }} preceding and {{ frequency.year_smoothing }} following) as around,
        if(count(*) over {{ w.so_far() }} >= {{ frequency.year }}, avg(units / shift) over {{ w.last(frequency.year) }}, null) as year_mean,
    from item_levels
    window history as (partition by item order by t)
)

select
    *,
    {{ seasons.earlier_years(["around", "scale", "year_mean"]) }}
from periods
window history as (partition by item order by t)
{% endif %}
