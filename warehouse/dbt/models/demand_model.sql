-- One row per part of each night's model. A night fits only the new items, until the model is 28 days old.
{{ config(materialized="incremental", unique_key="csrl_origin") }}

with sales as (select * from {{ ref('daily_sales') }}),
{% if is_incremental() %}

earlier as (select * from {{ this }}),
{% endif %}

items as (select * from {{ source('demo', 'items') }}),

costs as (select * from {{ source('demo', 'costs') }})

select *
from csrl_train(
    'sales',
    item_col := 'product',
    date_col := 'day',
    demand_col := 'units',
    known_cols := ['stores_in_mailer', 'stores_on_display'],
    items := 'items',
    attribute_cols := ['department', 'category', 'brand'],
    costs := 'costs',
    horizon := 7,
    {% if is_incremental() %}model_table := 'earlier',{% endif %}
    method := '{{ var("method", "auto") }}'
)
