sources:
  - name: demo
    config:
      meta:
        external_location: "{{ env_var('GROCERY_DATA', '../demo') }}/{name}.parquet"
    tables:
      - name: sales
      - name: items
      - name: costs
