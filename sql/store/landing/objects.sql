-- One row per table or view of an attached database.
select lower(schema_name), lower(table_name), 'table' from duckdb_tables() where database_name = {{ alias | text }}
union all
select lower(schema_name), lower(view_name), 'view' from duckdb_views()
where database_name = {{ alias | text }} and not internal
