-- One row per item: its workload, counted in past periods, by which items are put in batches.
-- A future period has a distribution from every member, and weighs about as much as five past ones.
select item, least(periods, {{ frequency.memory }}) + 5 * furthest as workload
from items
inner join item_horizons using (item)
order by item
