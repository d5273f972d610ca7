-- One row per item that has terms and costs, and is ordered: what its stock costs, and the user's own rule for it.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
select
    item,
    {{ "over_cost" | sql if panel.carries_over else 0.0 }} as holding_cost,
    {{ "unit_cost" | sql if panel.carries_over else "over_cost" | sql }} as waste_cost,
    -- Goods with no other cost of keeping pay for what is left at the end of each review period.
    if({{ panel.carries_over }} or shelf_life is not null, 0, over_cost) as leftover_cost,
    under_cost,
    loose,
    stock.label,
{% for name in settings.allowed %}
    {% set given = ("own." ~ name) | sql if name in settings.columns else settings[name] %}
    ({{ units.in_units(settings, name, given) }} * {{ periods_per_unit.get(name, 1) }})::double as {{ name | identifier }},
{% endfor %}
from stock
inner join items using (item)
inner join item_keys using (item)
{% if side %}
left join (select distinct * from raw_own_rule) as own on {{ macros.belongs(side, "own", "item_keys") }}
{% endif %}
where orderable and over_cost is not null and state not in ('new', 'unlisted')
