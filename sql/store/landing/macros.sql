-- One row per macro in schema csrl of an attached database.
select distinct lower(function_name) as name, comment is not null as has_comment
from duckdb_functions()
where database_name = {{ alias | text }} and lower(schema_name) = 'csrl'
