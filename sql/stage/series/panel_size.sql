-- One row: the items to forecast, and the slots that their series span.
select
    count(*) as items,
    coalesce(sum({{ timeline.last_slot }} - first_slot + 1), 0) as cells
from item_spans
where forecast
