-- One row per item: how many slots it has, weighted by their columns, by which items are put in batches.
select item, 1 + coalesce({{ timeline.last_slot }} - first_slot, 0) * {{ 4 + covariates.each | length }} // 4 as periods
from item_spans
order by item
