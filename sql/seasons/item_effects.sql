-- One row per item and period: the calendar's `factor` by which its demand is divided, its `faint` remainder, and the `shift` of its level since.
-- For the explanations, future periods also have the logarithm of each part of the calendar, and of their length.
select *
from (select unnest(effects, recursive := true) from effect_fits)
left join (select unnest(ahead, recursive := true) from effect_fits) using (item, t)
