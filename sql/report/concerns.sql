-- One row per item that needs attention: the reason with the most money at stake, over about one horizon.
-- Being behind the baseline is often chance and calls for no action, so any other reason comes first.
with usual as (
    select coalesce(median(under_cost), 1) as usual_cost from item_facts
),

reasons as (
    select
        item,
        unnest([
            {'reason': 'no_stock', 'stake': if(order_status = 'no_stock', expected * under_cost, null)},
            {'reason': 'held', 'stake': if(order_status = 'held', expected * under_cost, null)},
            {'reason': 'no_cost', 'stake': if(status = 'no_cost', expected * usual_cost, null)},
            {'reason': 'failed', 'stake': if(status = 'failed', expected_cost, null)},
            {'reason': 'new', 'stake': if(status = 'new', expected_cost, null)},
            {'reason': 'seen_once', 'stake': if(status = 'seen_once', expected_cost, null)},
            {'reason': 'runs_out', 'stake': if(
                -- A place that supplies others may run out on purpose. If that hurts them, it shows as their `shortage`.
                early_stockout_chance >= 0.5 and supplies is distinct from 'places',
                under_cost * (lead_time_demand - greatest(on_hand, 0) - on_order + greatest(stock_on_arrival, 0)),
                null
            )},
            {'reason': 'shortage', 'stake': if(withheld > 0, least(expected_shortage_cost, withheld * under_cost), null)},
            {'reason': 'overstocked', 'stake': if(
                ideal_quantity = 0 and stock_on_arrival > 2 * review_demand, expected_overstock_cost, null
            )},
            {'reason': 'changed', 'stake': if(
                abs(relative_change) >= 0.5, abs(change) * least(over_cost, under_cost), null
            )},
            {'reason': 'lost', 'stake': -saving * least({{ run.horizon }} / scored_periods, 1)}
        ], recursive := true)
    from item_facts
    cross join usual
)

select item, reason, stake
from reasons
where stake >= 0.005
qualify row_number() over (partition by item order by reason <> 'held', reason = 'lost', stake desc, reason) = 1
