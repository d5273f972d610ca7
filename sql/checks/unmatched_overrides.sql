-- One row per override that names no item, or that lies within the horizon and covers no period on sale.
select override as example, 1 as count
from overrides
where override not in (select override from override_items)
    or first_t > 0 and last_t <= {{ timeline.horizon }} and override not in (select override from override_cells)
