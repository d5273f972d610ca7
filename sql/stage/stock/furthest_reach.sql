-- One row: how far the orders look that pass the horizon, how many those are, and the three that look furthest.
select
    max(periods) as periods,
    count(*) as items,
    array_to_string(arg_min(label, [-periods, item], 3), ', ') as examples
from order_reach
inner join item_keys using (item)
where periods > {{ horizon }}
