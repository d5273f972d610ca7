-- One row per policy of csrl's, item and lot, as an order wants them: with periods counted from this one.
select
    item,
    policy,
    greatest(arrives - {{ period }}, 0) as arrives,
    expires - {{ period }} as expires,
    units,
    false as undated,
    held_lots.arrives < {{ period }} as on_hand
from held_lots
semi join policies using (policy)
semi join (from reviews where placed = {{ period }}) using (item)
