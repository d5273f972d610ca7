-- One row per item of a network in which an order is placed in this period: its next order, as the table schedule has it.
select schedule.* replace ({{ start }} as start)
from schedule
inner join replayed_items using (item)
qualify min(placed) over (partition by family) = {{ start + 1 }}
