-- One row: a run orders in one way, by each item's own costs, and explains its orders. A simulation has several ways.
select 0 as policy, null::double as promise, true as explains
