-- The rows of `examples` for a method that reads no features: those of example_keys whose item has sold.
select item, t, calendar_factor * market_factor as factor, other_factor, scale * factor as target_scale
from example_keys
inner join period_effects using (item, t)
inner join (select item, scale from item_levels where t = 0 and scale is not null) using (item)
