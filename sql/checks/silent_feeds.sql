-- One row per store whose orders are held, with how many items that is.
select format('{} since {}', name, min(since)) as example, count(*) as count
from silent_items
semi join (from stock where orderable and on_hand is not null) using (item)
group by name
