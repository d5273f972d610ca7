-- One row per macro of the edition.
select function_name, parameters, comment from duckdb_functions() where database_name = 'edition' and schema_name = 'csrl'
