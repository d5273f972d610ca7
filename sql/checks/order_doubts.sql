-- One row per item that is likely to get less than it needs, and why.
with doubts as (
    select
        item,
        unnest([
            changed_by,
            if(
                changed_by is null and order_quantity = 0 and ideal_quantity > 0
                and stock_on_arrival < 0.1 * review_demand and stockout_chance >= 0.5,
                -- Costs and terms like these say that leftovers do not keep, so running out is what they ask for.
                if(over_cost > under_cost or perishes or shelf_life is not null, 'too_perishable', 'too_large'), null
            )
        ]) as kind
    from orders
    inner join (select item, perishes, shelf_life from stock) using (item)
)

select kind, label as example, 1 as count from doubts inner join item_keys using (item) where kind is not null
