-- One row per supplier that is shut at times, but supplies no item.
{% import "macros/staging.sql" as macros %}
select distinct name as example, 1 as count
from supplier_closures
anti join stock on {{ macros.name_of("name") }} = shipper
where name is not null
