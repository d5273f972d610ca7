"""Everything that talks to DuckDB: the scratch workspace, templates, UDFs and the results database."""
