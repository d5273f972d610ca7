-- One row per item and slot, from its first to the horizon. A slot with no row sold nothing, unless its feed was down.
{% macro given(c) -%}
    {% set plan = (c.plan.table ~ "_slots") | identifier if c.plan %}
    coalesce(
        {%- if c.plan %}{{ plan }}.{{ c.field }}, {% endif %}
        {%- if c.in_sales %}sold.{{ c.field }}, {% endif %}
        {%- if c.unplanned_is_zero -%}
            if(slot <= greatest({{ c.gaps_speak_until }}, {{ covariates.hindsight_until }}, 0)
                {%- if c.in_sales %} and (slot > 0 or slot >= (select min(slot) from {{ plan }})){% endif %}, 0, null)
        {%- elif not c.carried -%}
            if(sold.item is null and not unloaded, 0, null)
        {%- else -%}
            null
        {%- endif %})
{%- endmacro %}
with down as (
    select distinct item, unnest(range(since, until + 1))::integer as slot
    from item_outages
),

joined as (
    select
        item,
        slot,
        slots.t,
        slots.closed,
        down.item is not null and not closed as unloaded,
        case
            when slot > 0 or unloaded then null
            when sold.item is not null then sold.demand
            else 0
        end as demand,
        coalesce(sold.capped, false){% if inputs.availability %} or stockouts.item is not null{% endif %} as capped,
        {% for c in covariates %}
        {{ given(c) }}::double as {{ c.field }},
        {% endfor %}
        {% for c in covariates if c.is_price %}
        coalesce({{ "sold.paid" | sql if c.in_sales else none }}, {{ given(c) }})::double as paid,
        {% endfor %}
        coalesce(sold.rows, 0) as rows,
        coalesce(sold.returns, 0) as returns,
        if(slot <= 0, coalesce(sold.returned, 0), 0) as returned
    from (
        select item, unnest(range(first_slot, {{ timeline.last_slot + 1 }}))::integer as slot
        from item_spans
    )
    inner join slots using (slot)
    left join sold_slots as sold using (item, slot)
    left join down using (item, slot)
    {% for side in covariates.plans %}
    left join (
{% include "stage/plans/_plan_slots.sql" %}

    ) as {{ (side.table ~ "_slots") | identifier }} using (item, slot)
    {% endfor %}
    {% if inputs.availability %}
    left join (
{% include "stage/series/_stockouts.sql" %}

    ) as stockouts using (item, slot)
    {% endif %}
)

select
    *,
    -- A plan's own gaps mean what its `missing` says.
    false{% for c in covariates if c.known and c.in_sales %} or {{ c.field }} is null{% endfor %} as carried
from joined
