-- One row per place, kit or item that the network or the kits leave out.
{% import "macros/staging.sql" as macros %}
{% set links = inputs.links %}
{% macro name_of(key) %}{{ macros.name_of(macros.key_text(key)) }}{% endmacro %}
select null::varchar as kind, null::varchar as example, 0 as count
{% if links.place %}
union all
select distinct 'unknown_source', source_label, 1
from places
where source not in (select {{ name_of(links.place) }} from item_keys semi join stock using (item))
    and source not in (select name from places)
union all
select distinct 'unknown_place', label, 1 from places where name not in (select {{ name_of(links.place) }} from item_keys)
union all
select distinct 'outside', {{ macros.key_text(links.place) }}, 1
from item_keys
semi join stock using (item)
where {{ name_of(links.place) }} not in (select unnest([name, coalesce(source, name)]) from places)
union all
select if(supplier is null, 'unsupplied', 'direct'), stock.label, 1
from stock
inner join item_keys using (item)
where source is null and {{ name_of(links.place) }} in (select name from places where source is not null)
{% endif %}
{% if links.kit %}
union all
select distinct 'unknown_kit', label, 1 from kit_parts where name not in (select {{ macros.product_name(macros.key_text(links.kit)) }} from item_keys)
union all
select 'incomplete', label, 1
from item_keys
inner join (
    select name, count(distinct source) as parts from kit_parts where source not in (select name from kit_parts) group by name
) on {{ macros.product_name(macros.key_text(links.kit)) }} = name
left join (select item, count(*) as stocked from item_links where is_kit group by item) using (item)
where coalesce(stocked, 0) < parts
union all
select 'counted_kit', label, 1 from (select distinct item, label from stock_rows where on_hand > 0 or on_order > 0 union select item, item_keys.label from open_orders inner join item_keys using (item))
    semi join (from item_links where is_kit) using (item)
{% endif %}
