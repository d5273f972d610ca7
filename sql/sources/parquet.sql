-- One row per row of a Parquet file. Folders such as store=007 become columns, and stay text.
select * from read_parquet({{ path | text }}, hive_types_autocast = false)
