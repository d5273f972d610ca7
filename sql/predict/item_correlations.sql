-- One row per item: the correlation of its errors in neighbouring periods.
-- A season that was seen once comes back as a whole or not at all, so its periods err together, as far as the paths allow.
select item, if(item in (select item from precedents where is_season), 0.9, correlation) as correlation
from items
cross join correlations
