-- One row per item and slot for which a plan has a value. A value that holds from before the item's
-- first slot is put in that slot.
{% import "macros/staging.sql" as macros %}
select
    item_spans.item,
    {% for c in covariates if c.plan == side %}
    arg_max(plan.{{ c.field }}, plan.slot)
    {% if c.unplanned_is_zero %}
    filter (plan.slot >= item_spans.first_slot)
    {% endif %}
    as {{ c.field }},
    {% endfor %}
    greatest(plan.slot, item_spans.first_slot) as slot
from item_spans
inner join item_keys using (item)
inner join {{ (side.table ~ "_slots") | identifier }} as plan on {{ macros.belongs(side, "plan", "item_keys") }}
where plan.slot <= {{ timeline.last_slot }}
group by all
