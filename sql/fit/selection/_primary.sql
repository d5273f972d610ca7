-- One row per item and feature that the primary selector marked.
select
    item,
    position,
    row_number() over (partition by item order by importance desc, name asc) as rank,
    importance::double as score,
    'selected' as role
from item_marks
semi join own_items using (item)
inner join features using (position)
where marked
