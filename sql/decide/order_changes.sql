-- One row per item and cause: the units by which that moved its order since the previous run. They add up to the change.
-- The best order without packs is worked out again after each cause in turn. Packs and minimums are `rounding`.
with ideals as (
    select
        *,
        coalesce(third, new.ideal_quantity) as with_open_orders,
        coalesce(second, with_open_orders) as with_stock,
        coalesce(first, with_stock) as with_forecast,
        new.own_quantity - new.ideal_quantity - (old.own_quantity - old.ideal_quantity) as rounding,
        old.withheld - new.withheld as shortage,
        new.order_quantity - coalesce(old.order_quantity, 0) as change
    from changed_positions
    left join (
        select
            item,
            min(ideal_quantity) filter (policy = 1) as first,
            min(ideal_quantity) filter (policy = 2) as second,
            min(ideal_quantity) filter (policy = 3) as third
        from order_offers
        group by item
    ) using (item)
),

parts as (
    select
        item,
        old.order_quantity as previous_quantity,
        new.order_quantity as order_quantity,
        unnest(case
            when old.status = 'ok' and new.status = 'ok' then [
                {'cause': 'forecast', 'units': with_forecast - old.ideal_quantity},
                {'cause': 'stock', 'units': with_stock - with_forecast},
                {'cause': 'open orders', 'units': with_open_orders - with_stock},
                -- A supplier's minimum and the budget are terms too.
                {'cause': 'terms', 'units': change - rounding - shortage - (with_open_orders - old.ideal_quantity)},
                {'cause': 'shortage', 'units': shortage},
                {'cause': 'rounding', 'units': rounding}
            ]
            when 'no_stock' in (old.status, new.status) then [{'cause': 'stock', 'units': change}]
            when old.status is null or 'no_forecast' in (old.status, new.status) then [{'cause': 'forecast', 'units': change}]
            else [{'cause': 'terms', 'units': change}]
        end, recursive := true)
    from ideals
)

select
    item,
    cause,
    round(units, 9) as units,
    coalesce(previous_quantity, 0) as previous_quantity,
    order_quantity,
    (select min(run_id) from earlier_positions) as previous_run_id
from parts
where abs(units) > 1e-9
