models:
  - name: forecasts
    description: One row per product and day of the coming week.
    columns:
      - name: quantity
        description: The quantity that minimises the expected cost of overstock and shortage.
        data_tests: [not_null]
