-- One row: how many of the kits are among the values of a key.
{% import "macros/staging.sql" as macros %}
select count(distinct name) from kit_parts where name in (select {{ macros.product_name(macros.key_text(key)) }} from item_keys)
