-- One row per item: its order and how it came about, or why it has none.
{% import "macros/sums.sql" as sums %}
{% macro demand_until(period) -%}
    coalesce(max(expected) filter (periods = least({{ period | sql }}, horizon)), 0)
    + greatest({{ period | sql }} - horizon, 0) * later_demand
{%- endmacro %}
with of_customers as (
    select
        item,
        units,
        {{ demand_until("start") }} as to_start,
        (1 - first_share) * ({{ demand_until("start + 1") }} - to_start) + to_start as gone,
        greatest({{ demand_until("start + arrival") }} - gone, 0) as lead_time_demand,
        greatest({{ demand_until("start + arrival + review") }} - gone - lead_time_demand, 0) as review_demand
    from (select item, start, first_share, arrival, review from order_terms)
    inner join (select item, seller, units from sellers) using (item)
    inner join (select item as seller, periods, expected, horizon, later_demand from sums inner join paces using (item)) using (seller)
    group by item, seller, units, start, first_share, arrival, review, horizon, later_demand
),

demands as (
    select item, {{ sums.exact("units * lead_time_demand") }} as lead_time_demand, {{ sums.exact("units * review_demand") }} as review_demand
    from (
        select item, units, lead_time_demand, review_demand from of_customers
        union all
        select item, list_avg(downstream.orders), t < arrival, t between arrival and arrival + order_terms.review - 1
        from downstream
        inner join order_terms using (item)
    )
    group by item
),

coming as (
    select
        item,
        {{ sums.exact("quantity") }} as on_order,
        {{ sums.exact("if(fate = 'overdue', quantity, 0)") }} as overdue
    from awaited_orders
    where fate <> 'given up'
    group by item
),

running_out as (
    select item, min(date) as stockout_date from stock_projection where stockout_chance >= 0.5 group by item
)

select
    item,
    case
        when state = 'unlisted' then 'no_forecast'
        when kits.item is not null then 'kit'
        when on_hand is null then 'no_stock'
        when not orderable then 'not_orderable'
        when silent_items.item is not null then 'held'
        when if(shelves.item is null, items.over_cost, shelves.over_cost) is null and (shelves.item is not null or state <> 'supplying') then 'no_cost'
        when choices.order_quantity is null then 'no_forecast'
        else 'ok'
    end as status,
    if(status in ('not_orderable', 'held'), 0, choices.order_quantity) as order_quantity,
    ordering.first_day as order_date,
    arriving.first_day as arrival_date,
    ending.date as lasts_until,
    counts.counted_on,
    supplier,
    supplied_by,
    supplied_by_item,
    if(source is null, null, round(own_quantity - choices.order_quantity, 9)) as withheld,
    case when item in (select item from downstream) then 'places' when item in (select item from kit_distributions) then 'kits' end as supplies,
    description as item_description,
    -- A transfer is not paid for.
    if(source is null, unit_cost, null) as unit_cost,
    nullif(minimum_value, 0) as minimum_value,
    on_hand,
    if(stock.item is null, null, coalesce(coming.on_order, 0)) as on_order,
    if(stock.item is null, null, coalesce(coming.overdue, 0)) as overdue,
    {{ ("log" if from_log else "given") | text }} as on_order_source,
    coalesce(arrival - start - 1, lead_time) as lead_time,
    coalesce(next_arrival - arrival, review) as review,
    if(not coalesce(shelves.loose, items.loose) and stock.item is not null, coalesce(pack_size, 1), pack_size) as pack_size,
    minimum,
    lead_time_demand,
    review_demand,
    ideal_quantity,
    changed_by,
    shelves.over_cost,
    coalesce(terms.under_cost, shelves.under_cost) as under_cost,
    outlooks.* exclude (item) replace (if(status = 'no_cost', null, stockout_chance) as stockout_chance),
    stockout_date
from items
left join stock using (item)
left join shelves using (item)
left join (select item, under_cost from order_terms) as terms using (item)
left join (select distinct item from item_links where is_kit) as kits using (item)
left join (select item as source, label as supplied_by_item from item_keys) using (source)
left join schedule using (item)
left join (select item, counted_on from stock_counts) as counts using (item)
left join silent_items using (item)
left join order_choices as choices using (item)
left join demands using (item)
left join coming using (item)
left join running_out using (item)
left join (select unnest(outlooks, recursive := true) from stock_outlooks) as outlooks using (item)
left join order_periods as ordering on placed = ordering.t
left join order_periods as arriving on arrival = arriving.t
left join order_periods as ending on next_arrival - 1 = ending.t
