-- One row per shelf and period: by how many periods an order placed in it misses its promise, under any policy.
-- It is drawn from the supplier's whole record. All that one supplier is asked for in a period has the same luck.
select
    item,
    period as placed,
    delays[1 + (md5_number_lower(concat_ws(' ', {{ config.model.seed }}, supplier, date)) % len(delays)::ubigint)::integer] as delay
from replayed_periods
inner join item_delays using (item)
inner join stock using (item)
