-- One row per run, item, number of periods and level.
{% import "store/views/_rows.sql" as rows with context %}
with unnested as (
    select run_id, item, periods, unnest([{{ levels }}]) as level, unnest(quantiles) as exact
    from {{ rows.stored("total_distributions") }}
)

select run_id, item, unnested.periods, level, {{ rows.rounded("exact") }} as quantity
from unnested
join {{ rows.stored("items") }} as items using (run_id, item)
