-- One row per item whose order differs from the previous run's, with its position then and now.
select item, old, new
from (select label, positions as new from positions)
inner join item_keys using (label)
left join (select label, earlier_positions as old from earlier_positions) using (label)
where new.order_quantity <> coalesce(old.order_quantity, 0)
