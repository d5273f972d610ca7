-- One row per table or view of the user's that the query or some view may name together with its database.
with mentions as (
    select lower(replace(sql, '"', '')) as sql
    from (
        select {{ select | text }} as sql
        union all
        select sql from duckdb_views() where database_name = 'warehouse' and not internal
    )
)

select schema_name, table_name
from (
    {% include "sources/user_tables.sql" %}

) as tables
semi join mentions on contains(sql, lower({{ name | text }} || '.')) and contains(sql, lower(table_name))
order by all
