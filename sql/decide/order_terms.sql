-- One row per policy and item that has a forecast and a stock figure: all that its order depends on, but for its lots.
-- Periods count from 0, just after the item's start.
{% import "macros/sums.sql" as sums %}
{% from "macros/ordering.sql" import never %}
{% import "macros/units.sql" as units %}
{% set furthest = years_ahead * frequency.year %}
-- Past an item's horizon, demand goes on as in the last periods of its forecast.
with paces as (
    select
        item,
        horizon,
        greatest(sum(if(periods = horizon, expected, -expected)), 0) / least({{ frequency.short }}, horizon) as later_demand,
        max(expected) / horizon as mean_demand
    from sums
    inner join item_horizons using (item)
    where periods in (horizon, horizon - {{ frequency.short }})
    group by item, horizon
),

terms as (
    select
        item,
        seed,
        whole,
        start,
        first_share,
        placed - start - 1 as placed,
        arrival - start - 1 as arrival,
        next_arrival - arrival as review,
        coalesce(shelf_life, {{ never }})::integer as life,
        coalesce(last_t - start - 1, {{ never }})::integer as "end",
        {{ units.order_step("mean_demand * (next_arrival - arrival)") }} as pack_size,
        minimum,
        horizon,
        later_demand,
        over_cost,
        under_cost,
        promised,
        {{ panel.carries_over }} or shelf_life is not null as keeps,
        perishes and shelf_life is null as perishes,
        over_cost * {{ "(next_arrival - arrival)" | sql if panel.carries_over else 1 }} as review_over_cost,
        {{ "over_cost" | sql if panel.carries_over else 0.0 }} as holding_cost,
        {{ "unit_cost" | sql if panel.carries_over else "over_cost" | sql }} as waste_cost,
        coalesce(unit_cost, 0) as unit_cost,
        orderable and over_cost is not null and item not in (select item from silent_items) as orders,
        minimum_value,
        order_cost,
        if(minimum_value + order_cost > 0, min(item) over (partition by supplier), item) as basket
    from schedule
    inner join stock using (item)
    inner join items using (item)
    inner join paces using (item)
),

-- Later orders to a supplier are as far apart as its minimum needs, or as balances its cost per order with holding.
baskets as (
    select
        basket,
        {{ sums.exact("later_demand") }} as all_demand,
        {{ sums.exact("later_demand * holding_cost") }} as all_holding,
        greatest(
            max(minimum_value) / ({{ sums.exact("later_demand * unit_cost") }} + 1e-9),
            sqrt(2 * max(order_cost) / (all_holding + 1e-9))
        ) as apart
    from terms
    where orders and minimum_value + order_cost > 0
    group by basket
)

select
    terms.* exclude (promised),
    policy,
    coalesce(policies.promise, if(promised, under_cost, null), 0) as promise,
    if(apart > review, later_demand * least(apart, life, {{ furthest }}), 0) as usual_order,
    coalesce(order_cost * if(
        all_holding > 0, later_demand * holding_cost / all_holding, later_demand / nullif(all_demand, 0)
    ), 0) as order_cost_share,
    if(unit_cost > 0, minimum_value / unit_cost, 0) as top_up,
    {{ stock.budget is not none }} or minimum_value + order_cost > 0 as shares,
    explains,
    {{ stock.backorders }} as backorders,
    {{ furthest }} as furthest,
    {{ panel.horizon }} as shown
from terms
cross join policies
left join baskets using (basket)
