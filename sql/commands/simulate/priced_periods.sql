-- One row per policy, item and period: its shelf, and what that cost.
select
    shelf_periods.*,
    date,
    demand,
    closing.item is not null as closes,
    stock * (holding_cost + if(closes, leftover_cost, 0)) + waste * waste_cost as overstock_cost,
    under_cost * {{ "if(closes, owed, 0)" | sql if stock.backorders else "short" | sql }} as shortage_cost,
    overstock_cost + shortage_cost + order_cost as cost
from shelf_periods
inner join replayed_demand using (item, period)
inner join replayed_items using (item)
left join (select distinct item, unnest([arrival, next_arrival]) - 1 as period from reviews) as closing using (item, period)
