-- One row per product of the demo: those in the most baskets, with a readable name and the terms made up for them.
with most_bought as (
    select
        product_id,
        min(day) as first_sale,
        round(median(sales_value / quantity), 2) as price
    from purchases
    group by product_id
    order by count(distinct basket_id) desc, product_id
    limit getvariable('product_count')
),

described as (
    select
        *,
        -- The types of meat, such as LEAN, mean little without their category.
        if(department like 'MEAT%', product_category || ': ', '') || product_type as kind,
        concat_ws(', ', kind[1] || lower(kind[2:]), lower(package_size)) || ' #' || product_id as product,
        case
            when department in ('MEAT', 'DELI', 'SALAD BAR', 'PASTRY') or product_category = 'NEWSPAPER' then 'a day'
            when department = 'PRODUCE' or product_category = 'BAKED BREAD/BUNS/ROLLS' then 'days'
            when department = 'MEAT-PCKGD'
                or regexp_matches(product_category, '^(FLUID MILK|MILK BY|EGGS|CHEESE|BUTTER|MARGARINE|REFRGRATD)')
                then 'weeks'
            else 'months'
        end as keeps
    from most_bought
    inner join products using (product_id)
),

terms (keeps, share_lost, lead_time, review, pack_size) as (
    values
    ('a day', 1.0, 1, 1, 1),
    ('days', 0.5, 1, 2, 4),
    ('weeks', 0.2, 2, 3, 6),
    ('months', 0.05, 3, 4, 12)
)

select *
from described
inner join terms using (keeps)
