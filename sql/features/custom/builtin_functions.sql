-- One row per DuckDB function: what decides whether a user's own feature may call it.
select
    function_name,
    bool_and(function_type = 'aggregate') as is_aggregate,
    -- Date parts count as stable, though their forms for zone-aware timestamps depend on a setting.
    coalesce(bool_or(stability = 'VOLATILE') or bool_and(stability <> 'CONSISTENT'), false) as is_unstable,
    coalesce(list(macro_definition) filter (where function_type = 'macro'), []) as definitions
from duckdb_functions()
where function_type in ('scalar', 'aggregate', 'macro')
group by function_name
