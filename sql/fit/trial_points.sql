-- One row per held-out example: the trial model's forecast, and its error in the item's own standard units.
select item, 'validation' as role, spread, errors, unnest(points, recursive := true)
from own_fits
