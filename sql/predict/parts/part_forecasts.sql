-- One row per item, future day and part: its share of the day's mean, and the quantity with the least expected cost.
-- The hour that the clocks skip has no row, and the one that they repeat has one.
{% import "macros/distribution.sql" as distribution %}
{% import "store/views/_rows.sql" as rows %}
with parts as materialized (
    select
        item, date, part, whole, over_cost, part_distributions.quantiles,
        date + to_minutes([{{ config.forecast.part_starts }}][part + 1]) as starts,
        share * forecasts.expected as expected,
        coalesce(period_under_cost, under_cost) as shortage_price
    from part_distributions
    inner join part_days using (t)
    inner join forecasts using (item, date)
    inner join items using (item)
    where lengths[part + 1] > 0
)

select
    item,
    starts,
    date,
    {{ distribution.best_quantity("quantiles", "whole", "over_cost", "shortage_price", settings.loss, settings) }} as quantity,
    expected,
    {{ rows.rounded("quantiles[%d]" % (levels.index(0.1) + 1)) }} as low,
    {{ rows.rounded("quantiles[%d]" % (levels.index(0.9) + 1)) }} as high,
    {{ distribution.shortened("quantiles") }} as quantiles
from parts as items
