-- One row per item and period: what the calendar does to its demand. period_effects.sql says how each factor is used.
-- For the explanations, future periods also have the logarithm of each part of the calendar, and of their length.
select *
from (select unnest(effects, recursive := true) from effect_fits)
left join (select unnest(ahead, recursive := true) from effect_fits) using (item, t)
