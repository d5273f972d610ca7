-- One row per item and slot of history in which the availability table says that it ran out.
{% import "macros/staging.sql" as macros %}
select distinct item_keys.item, {{ macros.slot(timeline) }} as slot
from raw_flags
inner join item_keys on {{ macros.belongs(inputs.availability, "raw_flags", "item_keys") }}
where not available and date <= {{ timeline.last_day }}
