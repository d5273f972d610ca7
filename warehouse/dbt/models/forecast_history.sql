-- One row per night, product and day of the week after it: the quantity that loses least money.
{{ config(materialized="incremental", unique_key="origin") }}

with sales as (select * from {{ ref('daily_sales') }}),

model as (select * from {{ ref('demand_model') }})

select origin, product, date, quantity, expected, low, high, expected_cost
from csrl_forecast('sales', model_table := 'model')
