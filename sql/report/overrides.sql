-- One row per override, in force or past, the newest first: what it changes now, and what it has saved so far.
{% import "store/views/_rows.sql" as rows with context %}
with in_force as (
    select
        override, count(distinct item) as items, sum(expected - model_expected order by item, date) as change,
        max(date) as last_date
    from {{ rows.stored("forecasts") }}
    where override is not null
    group by override
)

select override, items, change, periods as scored, saving
from in_force
full join {{ rows.derived("override_results") }} as results using (override)
order by coalesce(in_force.last_date, results.last_date) desc, override
