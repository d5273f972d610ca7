-- One row per product.
select
    product,
    lower(department) as department,
    lower(product_category) as category,
    lower(product_type) as product_type,
    lower(brand) as brand,
    price,
    keeps
from chosen
order by product
