-- One row per item in item_keys: the cost of a unit too many and of a unit too few, and how they came about.
{% import "macros/staging.sql" as macros %}
{% macro term(way, name, otherwise=none) -%}
    {% set value = way.terms.get(name, otherwise) %}
    {% if value is not string %}{{ value }}{% elif side %}coalesce(terms.{{ name | identifier }}, {{ otherwise }})
    {%- else %}null{% endif %}::double
{%- endmacro %}
{% macro both(way) -%}
    {% if "over" in way.terms %}
        {{ term(way, "over") }} as over_cost,
        {{ term(way, "under") }} as under_cost
    {% elif "service_level" in way.terms %}
        round(1 - {{ term(way, "service_level") }}, 12) as over_cost,
        {{ term(way, "service_level") }} as under_cost
    {% else %}
        {% if "holding" in way.terms %}
        {{ term(way, "holding") }} as over_cost,
        {% else %}
        {{ term(way, "unit_cost") }} - {{ term(way, "salvage", 0) }} as over_cost,
        {% endif %}
        {{ term(way, "price") }} - {{ term(way, "unit_cost") }} as under_cost
    {% endif %}
{%- endmacro %}
with offered as (
    select
        facts.item,
        {{ term(costs, "price") }} as price,
        {{ term(costs, "unit_cost") }} as unit_cost,
        {{ both(costs) }}
    from raw_item_facts as facts
    {% if side %}
    inner join raw_costs as terms on {{ macros.belongs(side, "terms", "facts") }}
    {% endif %}
),

own as (
    select
        item,
        min(over_cost) as over_cost,
        min(under_cost) as under_cost,
        count(distinct (over_cost, under_cost)) > 1 as conflict,
        bool_and(over_cost > 0 and under_cost > 0 and isfinite(over_cost + under_cost)) as valid
    from offered
    where over_cost is not null and under_cost is not null
    group by item
),

fallback as (
    select {{ both(costs.default) if costs.default else "null as over_cost, null as under_cost" | sql }}
)

select
    item,
    coalesce(own.over_cost, fallback.over_cost)::double as over_cost,
    coalesce(own.under_cost, fallback.under_cost)::double as under_cost,
    -- What is never sold may have no price.
    stated_over_cost::double as stated_over_cost,
{% for name in ("price", "unit_cost") %}
    coalesce(stated.{{ name | sql }}, {{ costs.default[name] if costs.default else none }})::double as stated_{{ name | sql }},
{% endfor %}
    case
        when own.conflict then 'conflict'
        when not own.valid then 'invalid'
        when own.valid then 'own'
        when fallback.over_cost is not null then 'default'
        else 'none'
    end as status
from item_keys
left join own using (item)
left join (select item, min(over_cost) as stated_over_cost from offered where over_cost between 1e-12 and 1e15 group by item) using (item)
left join (select item, min(price) as price, min(unit_cost) as unit_cost from offered group by item) as stated using (item)
cross join fallback
