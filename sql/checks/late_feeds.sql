-- One row per feed and date on which it was late.
select format('{} {} on {}', late_feeds.name, late_feeds.value, slots.date) as example, 1 as count
from late_feeds
inner join slots using (slot)
