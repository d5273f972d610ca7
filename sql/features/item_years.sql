-- One row per item and past period: what is looked up a year before a target, or before its origin.
{% import "macros/windows.sql" as w %}
{% import "macros/seasons.sql" as seasons with context %}
with periods as (
    select
        item,
        t,
        scale,
        -- Last year's effects were estimated from this year's demand, so dividing by them would give the target away.
        avg(units) over {{ w.centred(frequency.year_smoothing) }} as centred_mean,
        if(count(*) over {{ w.so_far() }} >= {{ frequency.year }}, avg(units) over {{ w.last(frequency.year) }}, null) as year_mean,
    from item_levels
    window history as (partition by item order by t)
)

select
    *,
    {{ seasons.earlier_years(["centred_mean", "scale", "year_mean"]) }}
from periods
window history as (partition by item order by t)
