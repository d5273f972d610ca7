-- One row per item that has enough training rows to vote in this ballot.
select item, count(*) as periods
from examples
semi join compared_items using (item)
where role = 'train' and draw = 0
group by item
having count(*) >= {{ fewest }}
