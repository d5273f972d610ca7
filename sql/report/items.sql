-- One row per listed item, as the page reads it. Short numbers keep the file small.
select
    label, reason, note, cluster, periods, order_status, arrival_date, lead_time, review,
    round(columns([
        'stake', 'expected', 'expected_cost', 'saving', 'achieved', 'intended', 'relative_change',
        'lead_time_demand', 'stock_on_arrival', 'review_demand', 'ideal_quantity', 'quantity',
        'expected_overstock_cost', 'expected_shortage_cost', 'stockout_chance', 'early_stockout_chance'
    ]), 2),
    round(columns(['order_quantity', 'on_hand', 'on_order', 'pack_size', 'minimum', 'over_cost', 'under_cost']), 6),
    round(columns('^share_'), 2)
from listed_items
order by place
