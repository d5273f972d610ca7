-- One row per product in a basket, without fuel, which is not counted in units.
-- Timestamps are read as UTC: the source's weeks then start on Monday at midnight, New York time.
select
    timezone('America/New_York', timezone('UTC', transaction_timestamp))::date as day,
    week,
    basket_id,
    product_id,
    product_category,
    quantity,
    sales_value,
    retail_disc
from transactions
inner join products using (product_id)
where
    quantity > 0
    and product_type is not null
    and product_type not like 'GASOLINE%'
    and day between getvariable('first_day') and getvariable('last_day')
