-- One row per item.
with labelled as (
    select distinct concat_ws(' / ', {{ keys }}) as label, {{ keys }} from raw_sales
)
select (row_number() over (order by label) - 1)::integer as item, label,
    ('0x' || md5(label)[:8])::uinteger as seed, {{ keys }}
from labelled
