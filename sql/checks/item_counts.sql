-- One row per item and kind of thing that was done to its history, with how often.
select kind, item_keys.label as example, count
from item_counts
unpivot (count for kind in ({{ kinds | map("identifier") | list }}))
inner join item_keys using (item)
