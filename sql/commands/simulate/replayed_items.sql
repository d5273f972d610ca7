-- One row per shelf that has terms and costs, and is ordered: what its stock costs, and the user's own rule for it.
-- A network is left out whole if a place that supplies others is.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
with known as (
    select *, orderable and over_cost is not null as is_ordered
    from stock
    inner join shelves using (item)
    inner join supply_lines using (item)
    qualify is_ordered and bool_and(is_ordered or not is_source) over (partition by family)
)

select
    item,
    source,
    depth,
    family,
    {{ "over_cost" | sql if panel.carries_over else 0.0 }} as holding_cost,
    {{ "unit_cost" | sql if panel.carries_over else "over_cost" | sql }} as waste_cost,
    -- Goods with no other cost of keeping pay for what is left at the end of each review period.
    if({{ panel.carries_over }} or shelf_life is not null, 0, over_cost) as leftover_cost,
    loose,
    known.label,
{% for name in settings.allowed %}
    {% set given = ("own." ~ name) | sql if name in settings.columns else settings[name] %}
    ({{ units.in_units(settings, name, given) }} * {{ periods_per_unit.get(name, 1) }})::double as {{ name | identifier }},
{% endfor %}
from known
inner join item_keys using (item)
{% if side %}
left join (select distinct * from raw_own_rule) as own on {{ macros.belongs(side, "own", "item_keys") }}
{% endif %}
