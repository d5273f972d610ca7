-- The rows of filled_slots. Where only a sale leaves a row, a new price shows that something sold: so for a sparse
-- item, a value that came with a sale counts from the next period, and not at all if the sale is after the origin.
select * replace (
    {% for c in beside_sales %}
    coalesce(
        arg_max(planned_{{ c.column | sql }}, slot) over this_period,
        arg_max(if(slot <= 0, {{ c.field }}, planned_{{ c.column | sql }}), slot) over earlier_periods
    ) as {{ c.field }}{% if not loop.last %},{% endif %}

    {% endfor %}
)
from filled_slots
semi join sparse_items using (item)
window
    this_period as (partition by item, t order by slot rows unbounded preceding),
    earlier_periods as (partition by item order by t range between unbounded preceding and 1 preceding)

union all

select *
from filled_slots
anti join sparse_items using (item)
