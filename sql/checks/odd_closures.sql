-- One row per supplier's closure that ends before it starts, or lasts too long.
select concat(name || ' ', first_day, ' to ', last_day) as example, 1 as count
from supplier_closures
where last_day - first_day + 1 not between 1 and {{ most }}
