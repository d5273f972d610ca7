-- One row: how many scored periods have no quantity of the user's own, and the first five items concerned.
with gaps as (
    select item, count(*) as periods
    from costs
    anti join incumbent_costs using (cutoff, item, date)
    where method = {{ settings.method | text }}
    group by item
)

select sum(periods)::bigint as periods, array_to_string(min(label, 5), ', ') as examples
from gaps
inner join item_keys using (item)
