-- One row per item whose replay is less than whole, and why.
select 'understated' as kind, label as example, 1 as count
from item_keys
semi join (from replayed_demand where understated) using (item)
union all
select 'left_out', label, 1
from items
inner join item_keys using (item)
anti join replayed_items using (item)
anti join replayed_demand using (item)
where state not in ('new', 'unlisted') and (state <> 'supplying' or item in (select item from stock))
