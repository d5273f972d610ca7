-- The rows of filled_slots, blinded where need be, with each gap in a level taking the item's last earlier value.
{% set carried = covariates | selectattr("carried") | list %}
{% set known = covariates | selectattr("known") | list %}
with given as not materialized (
{% if known %}
    select filled_slots.* replace (
    {% for c in known %}
        if(blinded.item is null, filled_slots.{{ c.field }}, blinded.{{ c.field }}) as {{ c.field }}{% if not loop.last %},{% endif %}

    {% endfor %}
    ), blinded.sparse is true as blinded
    from filled_slots
    left join blinded_slots as blinded using (item, slot)
{% else %}
    select *, false as blinded from filled_slots
{% endif %}
),

-- Windows are dear, and many items have no gaps.
gapped as materialized (
    select distinct item
    from given
    where false{% for c in carried %} or ({{ c.field }} is null{% if not c.known %} and slot <= 0{% endif %}){% endfor %}

)

select * from given anti join gapped using (item)
{% if carried %}
union all
select * replace (
    {% for c in carried %}
    last_value({{ c.field }} ignore nulls) over (partition by item order by slot rows unbounded preceding)
        as {{ c.field }}{% if not loop.last %},{% endif %}

    {% endfor %}
)
from given
semi join gapped using (item)
{% endif %}
