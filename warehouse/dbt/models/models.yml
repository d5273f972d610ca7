models:
  - name: forecasts
    description: One row per product and day of the coming week.
    columns:
      - name: quantity
        description: The quantity that minimises the expected cost of overstock and shortage.
        data_tests: [not_null]
  - name: demand_model
    description: One row per part of each night's fitted model.
  - name: forecast_history
    description: One row per night, product and day of the week after it.
  - name: department_accuracy
    description: One row per department and method, from a backtest of the last week.
  - name: anomalies
    description: One row per product and day whose sales the models do not take as given.
