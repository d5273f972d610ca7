-- One row if the last slot of a busy table has far fewer rows than usual.
select format('{} ({} rows, usually {})', slots.date, activity.rows, activity.usual) as example, 1 as count
from slot_activity as activity
inner join slots using (slot)
where
    slot = 0 and activity.usual >= 30 and activity.rows between 1 and activity.usual / 2 - 1
    and activity.rows < (select min(rows) from slot_activity where slot between -28 and -1 and rows > 0)
