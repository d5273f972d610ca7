-- One row per supplier that delivers only on weekdays on which the shop is closed.
select distinct coalesce(supplier, 'the supplier') as example, 1 as count
from stock
where {{ frequency.daily }} and delivery_days & ~(select bit_or(1 << weekday)::integer from closed_weekdays) = 0
