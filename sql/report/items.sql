-- One row per listed item, as the page reads it. Short numbers keep the file small.
-- Each is rounded to the digits that the page shows, since rounding twice would turn 23.249 into 23.3.
select
    label, item_description, supplier, reason, note, cluster, periods, anomalies, stockouts, overridden, changed_driver, order_id, is_edited,
    order_status, changed_by, supplied_by, supplied_by_item, supplies, lead_time, review,
    columns(['order_date', 'arrival_date', 'stockout_date'])::varchar,
    round(columns(['expected', 'lead_time_demand', 'stock_on_arrival', 'review_demand']), 1),
    round(columns([
        'stake', 'saving', 'achieved', 'intended', 'relative_change', 'ideal_quantity', 'quantity',
        'stockout_chance', 'early_stockout_chance', 'lateness_cost'
    ]), 2),
    round(columns([
        'order_quantity', 'issued_quantity', 'withheld', 'on_hand', 'on_order', 'overdue', 'pack_size', 'minimum', 'minimum_value',
        'unit_cost', 'over_cost', 'under_cost'
    ]), 6)
from listed_items
order by place
