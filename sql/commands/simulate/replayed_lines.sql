-- One row per shelf and `member` of its echelon: itself, and every place that it supplies, however far down.
with recursive lines as (
    select item, item as member from replayed_items
    union all
    select source, member from lines inner join replayed_items using (item) where source is not null
)

from lines
