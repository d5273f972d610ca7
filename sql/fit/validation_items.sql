-- One row per item on which the blend and the totals are validated: a bounded sample of the pilot.
select item
from items
semi join pilot_items using (item)
where periods > 0
order by seed, item
limit 1000
