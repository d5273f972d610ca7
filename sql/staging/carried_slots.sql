-- The rows of filled_slots, with each gap in a level taking the item's last earlier value.
-- A known column then does not show which slots had a row.
select * replace (
    {% for c in gapped %}
    last_value({{ c.field }} ignore nulls) over so_far as {{ c.field }}{% if not loop.last %},{% endif %}

    {% endfor %}
)
from filled_slots
window so_far as (partition by item order by slot rows unbounded preceding)
