-- One row per item that has several units of measure with no factor.
select label || ' (' || string_agg(distinct unit, ', ' order by unit) || ')' as example, 1 as count
from unit_factors
inner join item_keys using ({{ keys }})
where factor is null
group by label
having count(distinct stem) > 1
