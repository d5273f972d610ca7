"""The pipeline's doors besides the command line: SQL functions, Python functions and a dbt plugin."""
