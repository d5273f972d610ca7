-- One row per product and day from its first sale. After the last day, rows hold only the planned promotions.
with days as (
    select
        getvariable('first_day') + elapsed::integer as day,
        (select min(week) from purchases) + elapsed // 7 as week,
        day <= getvariable('last_day') as is_past
    from generate_series(0, getvariable('last_day') - getvariable('first_day') + getvariable('planned_days'))
        as counted (elapsed)
),

plans as (
    select
        product_id,
        week,
        count(distinct store_id) filter (where mailer_location <> '0') as stores_in_mailer,
        count(distinct store_id) filter (where display_location <> '0') as stores_on_display
    from promotions
    semi join chosen using (product_id)
    group by all
),

sold as (
    select
        product_id,
        day,
        sum(quantity) as units,
        count(distinct basket_id) as baskets,
        count(distinct basket_id) filter (where retail_disc > 0) as discounted_baskets
    from purchases
    semi join chosen using (product_id)
    group by all
),

category_traffic as (
    select product_category, day, count(distinct basket_id) as category_baskets
    from purchases
    group by all
),

traffic as (
    select day, count(distinct basket_id) as all_baskets
    from purchases
    group by all
)

select
    product,
    day,
    if(is_past, coalesce(units, 0), null)::integer as units,
    coalesce(stores_in_mailer, 0)::integer as stores_in_mailer,
    coalesce(stores_on_display, 0)::integer as stores_on_display,
    all_baskets::integer as all_baskets,
    if(is_past, coalesce(category_baskets, 0), null)::integer as category_baskets,
    if(is_past, coalesce(baskets, 0), null)::integer as baskets,
    if(is_past, coalesce(discounted_baskets, 0), null)::integer as discounted_baskets
from chosen
inner join days on days.day >= chosen.first_sale
left join plans using (product_id, week)
left join sold using (product_id, day)
left join category_traffic using (product_category, day)
left join traffic using (day)
order by product, day
