-- One row per run, item, date and level.
{% import "store/views/_rows.sql" as rows with context %}
with unnested as (
    select run_id, item, date, step, unnest([{{ levels }}]) as level, unnest(quantiles) as exact
    from {{ rows.stored("distributions") }}
)

select run_id, item, date, step, level, {{ rows.rounded("exact") }} as quantity
from unnested
join {{ rows.stored("items") }} as items using (run_id, item)
