-- One row per policy and item that has a forecast and a stock figure: all that its order depends on, but for its lots.
-- Periods count from 0, just after the item's start.
{% import "macros/distribution.sql" as distribution %}
{% import "macros/money.sql" as money %}
{% import "macros/sums.sql" as sums %}
{% from "macros/ordering.sql" import never %}
{% import "macros/units.sql" as units %}
{% set furthest = years_ahead * frequency.year %}
with limits as (
    -- A unit that has left a place can serve no other below it. So a transfer adds at least this share to the cost of holding.
    select 1 / 3 as commitment
),

-- A sale that is lost during a promotion loses that period's margin.
promotions as (
    select
        schedule.item,
        1 + {{ money.extra_under_cost("period_under_cost / under_cost", "1", distribution.mean("quantiles")) }} as margin_share
    from schedule
    inner join (select item, seller from sellers) as sellers on schedule.item = sellers.item
    inner join distributions on seller = distributions.item and distributions.t >= arrival and distributions.t < next_arrival
    inner join prices on seller = prices.item and distributions.t = prices.t
    inner join (select item as seller, under_cost from items) using (seller)
    where sellers.item in (select item from sellers where seller in (select item from prices where period_under_cost is not null))
    group by schedule.item
),

terms as (
    select
        item,
        source,
        depth,
        family,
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
        later_demand,
        over_cost,
        shelves.under_cost as usual_under_cost,
        shelves.under_cost * coalesce(margin_share, 1) as under_cost,
        has_service_level,
        {{ panel.carries_over }} or shelf_life is not null as keeps,
        perishes and shelf_life is null as perishes,
        over_cost * {{ "(next_arrival - arrival)" | sql if panel.carries_over else 1 }} as review_over_cost,
        {{ "over_cost" | sql if panel.carries_over else 0.0 }} as holding_cost,
        least({{ "coalesce(cost_at_source, 0)" | sql if panel.carries_over else 0.0 }}, (1 - commitment) * over_cost)::double as upstream_holding,
        {{ "unit_cost" | sql if panel.carries_over else "over_cost" | sql }} as waste_cost,
        coalesce(unit_cost, 0) as unit_cost,
        orderable and over_cost is not null and item not in (select item from silent_items) as orders,
        minimum_value,
        order_cost,
        if(minimum_value + order_cost > 0, min(item) over (partition by supplier), item) as basket
    from schedule
    inner join stock using (item)
    inner join supply_lines using (item)
    inner join shelves using (item)
    left join (select item as source, over_cost as cost_at_source from shelves) using (source)
    left join promotions using (item)
    cross join limits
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
    terms.* exclude (has_service_level),
    policy,
    coalesce(policies.promise, if(has_service_level, under_cost, null), 0) as promise,
    if(apart > review, later_demand * least(apart, life, {{ furthest }}), 0) as usual_order,
    coalesce(order_cost * if(
        all_holding > 0, later_demand * holding_cost / all_holding, later_demand / nullif(all_demand, 0)
    ), 0) as order_cost_share,
    if(unit_cost > 0, minimum_value / unit_cost, 0) as top_up,
    source is null and ({{ stock.budget is not none }} or minimum_value + order_cost > 0) as shares,
    {{ common_share }}::double as common_share,
    explains,
    waits,
    {{ stock.backorders }} as backorders,
    {{ furthest }} as furthest,
    {{ panel.horizon }} as shown
from terms
cross join policies
left join baskets using (basket)
