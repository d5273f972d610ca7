-- One row per override, item and future period in which the item can sell.
select override, item, t, units, factor
from overrides
inner join override_items using (override)
inner join items using (item)
inner join calendar on t between greatest(overrides.first_t, items.first_t, 1) and least(overrides.last_t, items.last_t)
where not closed
