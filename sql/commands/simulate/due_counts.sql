-- One row per item that may be ordered in this period, as the table stock_counts would have it.
select item, {{ period - origin - 1 }} as start, 1.0::double as first_share
from replayed_demand
anti join (from reviews where next_placed > {{ period }}) using (item)
where period = {{ period }}
