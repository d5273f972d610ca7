sources:
  - name: demo
    config:
      meta:
        external_location: "../demo/{name}.parquet"
    tables:
      - name: sales
      - name: items
      - name: costs
