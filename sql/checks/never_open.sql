-- One row per supplier that is shut for longer than orders can be planned.
select distinct coalesce(supplier, 'the supplier') as example, 1 as count
from schedule
inner join stock using (item)
where next_arrival is null
