-- One row per item of a batch: its order and how it came about, or why it has none.
{% import "macros/rows.sql" as rows %}
{% import "orders/macros.sql" as macros %}
with ordered as materialized (
    select *, available + order_quantity as provided
    from requirements
    left join order_choices using (item)
),

outlooks as (
    select
        item,
        lead_time,
        lead_time_demand,
        review_demand,
        ideal_quantity,
        order_quantity,
{% if backorders %}
        position - lead_time_demand as stock_on_arrival,
{% else %}
        {{ macros.expected_side("overstock", "lead_quantiles", "whole", "position", "1", "llc", model) }}
            as stock_on_arrival,
{% endif %}
        {{ macros.expected_side("overstock", "required", "whole", "provided", "over_cost", model.scoring, model) }}
            as expected_overstock_cost,
        {{ macros.expected_side("shortage", "required", "whole", "provided", "under_cost", model.scoring, model) }}
            as expected_shortage_cost,
        if(provided is null, null, {{ macros.chance_above("required", "whole", "provided") }}) as stockout_chance,
        if(lead_time = 0, 0, {{ macros.chance_above("lead_quantiles", "whole", "position") }}) as early_stockout_chance
    from ordered
)

select
    item,
    case
        when state = 'unlisted' then 'no_forecast'
        when on_hand is null then 'no_stock'
        when over_cost is null then 'no_cost'
        when order_quantity is null then 'no_forecast'
        else 'ok'
    end as status,
    calendar.date as arrival_date,
    stock.* exclude (item, untimed),
    outlooks.* exclude (item, lead_time)
from items
left join stock using (item)
left join outlooks using (item)
left join calendar on calendar.t = outlooks.lead_time + 1
where {{ rows.in_batch(batch) }}
