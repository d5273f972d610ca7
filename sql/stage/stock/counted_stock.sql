-- One row per item whose stock the user has counted. A constant is no count.
select item, counts.counted_on as date, on_hand
from stock_counts as counts
inner join stock using (item)
semi join items using (item)
where {{ counted }} and observed
