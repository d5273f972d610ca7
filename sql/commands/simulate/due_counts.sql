-- One row per item that may be ordered in this period, and the rest of its network, as the table stock_counts would have it.
-- For the rest, the `start` is just before they may be ordered.
select item, greatest(ready, {{ period }}) - {{ origin }} - 1 as start, 1.0::double as first_share
from (from replayed_periods where period = {{ period }})
inner join replayed_items using (item)
left join (select item, max(next_placed) as ready from reviews group by item) using (item)
qualify min(greatest(ready, {{ period }})) over (partition by family) = {{ period }}
