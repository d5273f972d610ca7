-- One row per item and shelf that it takes its goods from. A kit takes its components, at its own place, as it is sold.
-- Any other item takes transfers from the nearest place further up that stocks the product.
{% import "macros/staging.sql" as macros %}
{% set links = inputs.links %}
{% macro beside(key) %}{% for other in inputs.keys if other != key %} and own.{{ other }} = theirs.{{ other }}{% endfor %}{% endmacro %}
with named as (  -- noqa: ST03
    select
        *,
        item in (select item from stock_rows) as is_stocked,
        {{ macros.product_name(macros.key_text(links.kit)) if links.kit else none }}::varchar as kit_name,
        {{ macros.name_of(macros.key_text(links.place)) if links.place else none }}::varchar as place_name
    from item_keys
),

stocked_parts as (
{% if links.kit %}
    select own.item, theirs.item as source, {{ macros.combine("sum", "units" | sql) }} as units
    from named as own
    inner join kit_parts as parts on own.kit_name = parts.name
    inner join named as theirs on parts.source = theirs.kit_name{{ beside(links.kit) }} and theirs.is_stocked
    group by all
{% else %}
    select 0 as item, 0 as source, 1.0::double as units limit 0
{% endif %}
),

-- A kit with no stocked part is ordered whole, and is a component like any other.
components as (
    from stocked_parts where source not in (select item from stocked_parts)
)

select *, true as is_kit, null::varchar as supplied_by, null::varchar as place, null::varchar as place_name, 0 as steps from components
{% if links.place %}
union all
(
    with shelves as (from named where is_stocked and item not in (select item from components))

    select distinct on (own.item)
        own.item, theirs.item, 1, false,
        {{ macros.key_text(links.place, ("theirs." ~ links.place.column) | sql) }}, {{ macros.key_text(links.place, ("own." ~ links.place.column) | sql) }}, own.place_name, steps
    from shelves as own
    inner join places on own.place_name = places.name
    inner join shelves as theirs on places.source = theirs.place_name{{ beside(links.place) }}
    order by own.item, steps, theirs.item
)
{% endif %}
