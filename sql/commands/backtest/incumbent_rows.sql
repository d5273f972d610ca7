-- One row per item, date and day of making: the user's own quantity. A standing quantity has no date.
{% import "macros/staging.sql" as macros %}
select distinct
    item,
    {{ "given.date" | sql if dated else none }}::date as date,
    {{ "given.made_on" | sql if made else none }}::date as made_on,
    given.quantity
from raw_incumbent as given
inner join item_keys on {{ macros.belongs(side, "given", "item_keys") }}
where given.quantity is not null
{% if dated %}
    and given.date is not null
{% endif %}
{% if made %}
    and given.made_on is not null
{% endif %}
