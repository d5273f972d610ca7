-- One row per run, item, part of a day and level.
{% import "store/views/_rows.sql" as rows with context %}
with unnested as (
    select run_id, item, starts, unnest([{{ levels }}]) as level, unnest(quantiles) as exact
    from {{ rows.stored("part_distributions") }}
)

select run_id, item, starts, level, {{ rows.rounded("exact") }} as quantity
from unnested
join {{ rows.stored("items") }} as items using (run_id, item)
