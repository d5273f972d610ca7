-- One row: what each known column does to log demand, on average over a sample of the items and with no calendar.
-- These rough slopes only turn an item's several plans into the one figure of plan_pressures.sql.
{% include "fit/_effect_sample.sql" %}

{% with spillovers = false %}{% include "features/seasons/_blocks.sql" %}{% endwith %}


found as materialized (
    select plan_weights(block) as result from blocks
)

select any_value(result.weights) as weights from found
