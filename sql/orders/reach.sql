-- One row: how far past the origin the orders look, for the items whose orders look past the horizon.
select
    max(lead_time + review)::integer as periods,
    count(*) as items,
    array_to_string(arg_min(label, [-(lead_time + review), item], 3), ', ') as examples
from stock
inner join item_keys using (item)
where on_hand is not null and lead_time + review > {{ horizon }}
