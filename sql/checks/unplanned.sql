-- One row per item whose plans have gaps or end early, with how many dates that is.
select if(unexpected, 'gaps', 'beyond') as kind, label as example, sum(gaps) as count
from unplanned_periods
inner join item_keys using (item)
group by kind, label
