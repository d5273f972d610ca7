-- One row per period.
select t::integer as t, ({{ panel.origin }} + (t * {{ days }})::integer) as date, false as closed, 0 as holidays
from generate_series({{ first_t }}, {{ panel.horizon }}) as periods (t)
