-- One row per sale too large to count exactly.
select format('{} for {} on {}', demand, item_keys.label, date) as example, 1 as count
from raw_sales
inner join item_keys using (item)
where abs(demand) >= 1e15 and date <= {{ as_of }}
