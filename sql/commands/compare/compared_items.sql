-- One row per item that takes part: it has rows to learn from by its ballot, and rows to be scored on either side of its cut.
select
    item,
    cut,
    ballot,
    count(*) filter (where t <= cut) as periods
from item_splits
inner join examples using (item)
where draw = 0
group by item, cut, ballot
having count(*) filter (where t <= ballot) >= 4
    and bool_or(t <= cut and not capped)
    and bool_or(t - step >= cut and not capped)
