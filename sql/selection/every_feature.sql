-- One row per item and feature, for the methods that select nothing.
select item, position, row_number() over (partition by item order by name) as rank, null::double as score, {{ role | text }} as role
from own_items
cross join features
