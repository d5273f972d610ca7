-- One row per item whose features are marked for this ballot: it has enough training rows, and more than at the
-- previous ballot.
select item, count(*) as periods
from split_examples
semi join (from compared_items{% if previous is not none %} where cut > {{ previous }}{% endif %}) using (item)
where role = 'train' and draw = 0
group by item
having count(*) >= 4
