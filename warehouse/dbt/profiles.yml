grocery:
  target: local
  outputs:
    local:
      type: duckdb
      path: grocery.duckdb
      plugins:
        - module: csrl_duck.api.dbt
