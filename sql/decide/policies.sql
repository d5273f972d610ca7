-- One row: a run orders in one way, by each item's own costs, and explains its orders. A simulation has several ways.
-- An order that `waits` for its supplier's next day is worked out today.
select 0 as policy, null::double as promise, true as explains, true as waits
