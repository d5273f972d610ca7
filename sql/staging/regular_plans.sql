-- One row per item and gap in its plans: the known columns, with each that is lacking at its regular value.
-- That is its median of late, such as no promotion or the shelf price. The last earlier value holds only if it is a new
-- level and no promotion: the column has not been there before, and it sells less or has lasted too long.
{% set known = covariates | selectattr("known") | list %}
{% set grain = timeline.grain.frequency %}
with lately as materialized (
    select
        item,
        slot,
        demand,
{% for c in known %}
    {% set name = c.column | sql %}
        {{ name }},
        {{ name }}_lacking,
        {{ name }} is distinct from lag({{ name }}) over history as {{ name }}_changes,
        ({{ name }} between min({{ name }}) over earlier and max({{ name }}) over earlier) is not true as {{ name }}_is_new,
{% endfor %}
    from carried_slots
    left join plan_gaps using (item, slot)
    where slot > {{ -grain.long }} and item in (select item from plan_gaps)
    window history as (partition by item order by slot), earlier as (history rows between unbounded preceding and 1 preceding)
),

usual as (
    select
        item,
{% for c in known %}
    {% set name = c.column | sql %}
        quantile_disc({{ name }}, 0.5) filter ({{ name }}_lacking is not true) as {{ name }}_median,
        -- Until the sales show otherwise, more of it sells less, as with a price.
        if({{ not c.is_price }} and covar_pop(demand, {{ name }}) > 1e-6, 1, -1) as {{ name }}_effect,
{% endfor %}
    from lately
    group by item
)

select
    item,
    slot,
{% for c in known %}
    {% set name = c.column | sql %}
    case
        when {{ name }}_lacking is not true or {{ name }}_median is null then {{ name }}
        when {{ name }} * {{ name }}_median <> 0 and arg_max({{ name }}_is_new, slot) filter ({{ name }}_changes) over so_far and (
            ({{ name }} - {{ name }}_median) * {{ name }}_effect < 0
            or max(slot) filter ({{ name }}_lacking is not true) over so_far - max(slot) filter ({{ name }}_changes) over so_far >= {{ grain.medium }}
        ) then {{ name }}
        else {{ name }}_median
    end as {{ name }},
{% endfor %}
from lately
inner join usual using (item)
window so_far as (partition by item order by slot)
qualify false{% for c in known %} or {{ c.column | sql }}_lacking{% endfor %}
