-- One row per policy, item and period: its shelf and its sales, and what they cost. A kit has no shelf.
{% import "macros/money.sql" as money %}
{% import "macros/sums.sql" as sums %}
with closing as (
    select distinct item, unnest([arrival, next_arrival]) - 1 as period from reviews
),

-- Units owed are charged at the end of each review period: for a kit, that of its first component.
charging as (
    select seller as item, period
    from (select seller, min(item) as item from draws semi join replayed_items using (item) where transfers = 0 group by seller)
    inner join closing using (item)
),

periods as (
    select
        policy, item, period, date,
        coalesce(columns(['demand', 'sales', 'owed', 'waste', 'stock', 'passed_on']), 0)
    from (select item, period, date from replayed_periods union select item, period, date from replayed_demand)
    cross join (select policy from policies)
    left join replayed_demand using (item, period, date)
    left join shelf_periods using (policy, item, period)
),

-- What leaves for other places as the next period begins is not left over.
transferred as (
    select policy, source as item, placed - 1 as period, {{ sums.exact("units") }} as leaving
    from placed_lots
    inner join replayed_items using (item)
    group by all
)

select
    periods.*,
    coalesce(placed.units, 0) as order_quantity,
    coalesce(arrived.units, 0) as arrivals,
    {{ "least(owed, demand)" | sql if stock.backorders else "demand - sales" | sql }} as short,
    coalesce(stock * holding_cost + if(closing.item is null, 0, stock - coalesce(leaving, 0)) * leftover_cost + waste * waste_cost, 0) as overstock_cost,
    coalesce(period_under_cost, under_cost, 0) * {{ "if(charging.item is null, 0, owed)" | sql if stock.backorders else "short" | sql }} as shortage_cost,
    coalesce(fee, 0) as order_cost,
    overstock_cost + shortage_cost + order_cost as cost
from periods
inner join (select item, under_cost from items) using (item)
left join (
    select item, t as period, {{ money.period_under_cost("paid", "unit_cost", "least_under_cost", "under_cost") }} as period_under_cost
    from item_sales
    inner join item_prices using (item)
    inner join items using (item)
) using (item, period)
left join replayed_items using (item)
left join closing using (item, period)
left join transferred using (policy, item, period)
left join charging using (item, period)
left join (select policy, item, placed as period, units, fee from placed_lots) as placed using (policy, item, period)
left join (
    select policy, item, arrives as period, {{ sums.exact("units") }} as units from placed_lots group by policy, item, arrives
) as arrived using (policy, item, period)
