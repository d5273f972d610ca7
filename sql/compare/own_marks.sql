-- One row per item and feature: whether the primary selector marks it on the whole of the item's training part.
-- At a ballot, that is so of the items whose cut is no later.
select item_marks.*
from item_marks
{% if ballot is not none %}
inner join compared_items using (item)
where cut <= {{ ballot }}
{% endif %}
