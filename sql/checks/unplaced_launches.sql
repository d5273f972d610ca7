-- One row per product that is launched about now, or is like another, and that no item belongs to.
{% import "macros/staging.sql" as macros %}
{% set launch = "launch" | sql if side.has("launch") else none %}
select distinct coalesce(unusable_key, {{ macros.label(side.keys) }}) as example, 1 as count
from {% include "stage/inputs/_launches.sql" %} as launches
anti join (from raw_item_facts semi join items using (item)) as staged on {{ macros.belongs(side, "launches", "staged") }}
where coalesce({{ macros.slot(timeline.by_period, launch ~ "::date" if launch else "null::date") }}, 0)
    between {{ -frequency.quiet }} and {{ timeline.horizon }}
