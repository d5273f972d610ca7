-- One row per column of a published table.
select column_name, data_type, comment
from duckdb_columns()
where database_name = 'edition' and schema_name = 'csrl' and table_name = {{ table | text }}
order by column_index
