-- One row per item that is there for others' sake: a component beside its kit, or a product at a place further up.
-- If the stock lists items, only those count that it has. `has_no_till` says that its place has never sold anything.
{% import "macros/staging.sql" as macros %}
{% macro name_of(key, table) %}{{ (macros.name_of if key == links.place else macros.product_name)(macros.key_text(key, (table ~ "." ~ key.column) | sql)) }}{% endmacro %}
{% macro with_sources(rows, key, sources) %}
    from {{ rows | sql }}
{% if key %}
    union
    select {{ rows | sql }}.* replace (source as name_{{ key.column | sql }}, try_cast(source_label as {{ key.type | sql }}) as {{ key }}, true as supplies)
    from {{ rows | sql }}
    inner join {{ sources | sql }} on name_{{ key.column | sql }} = name and source is not null
{% endif %}
{% endmacro %}
{% set names %}{% for key in keys %}name_{{ key.column | sql }}{{ "" | sql if loop.last else ", " | sql }}{% endfor %}{% endset %}
{% macro named(table) %}
    select {{ keys }}{% for key in keys %}, {{ name_of(key, table) }} as name_{{ key.column | sql }}{% endfor %} from {{ table | sql }}
{% endmacro %}
with known as (
    select *, false as supplies from ({{ named("item_keys") }})
),

with_components as ({{ with_sources("known", links.kit, "kit_parts") }}),

with_places as ({{ with_sources("with_components", links.place, "places") }}),

-- The spelling of the sales comes first.
supplying as (
{% if is_listed %}
    select distinct on ({{ names }}) {{ keys }}
    from (select *, 0 as rank from ({{ named("item_keys") }}) union all select *, 1 from ({{ named("raw_stocked") }} where unusable_key is null))
    semi join (from with_places where supplies) using ({{ names }})
    order by rank, {{ keys }}
{% else %}
    select distinct on ({{ names }}) {{ keys }}
    from with_places
    qualify bool_or(supplies) over (partition by {{ names }})
    order by supplies, {{ keys }}
{% endif %}
)

select *, {% if links.place %}{{ links.place }} not in (select distinct {{ links.place }} from raw_sales){% else %}false{% endif %} as has_no_till
from supplying
