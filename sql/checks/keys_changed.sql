-- One row if other items have taken the place of the previous run's, and one if they have done so in the new periods.
{% set kept = 1 - config.guards.max_drop %}
select format(
    '{:,} of the previous run''s {:,} items are gone, such as {}. Are the keys spelt differently?',
    count_if(item is null), count(*), min(label) filter (item is null)
)
from earlier_items
having count(item) < {{ kept }} * count(*) and (select count(*) from sold_items) > count(item)

union all

select format(
    'the latest sales are under new keys, such as {}, and the old ones have stopped. Are the keys spelt differently?',
    min(label) filter (expected is null and units > 0)
)
from compared_sales
inner join item_keys using (item)
left join (select item, expected from earlier_items) using (item)
where is_new
having coalesce(sum(units) filter (expected is not null), 0) < {{ kept }} * least(sum(expected), sum(units))
    and sum(units) filter (expected is null) > {{ kept }} * sum(expected)
