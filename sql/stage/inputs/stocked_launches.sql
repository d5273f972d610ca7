-- One row per item that has a row of stock, and whose product has a launch date or is like another.
{% import "macros/staging.sql" as macros %}
select distinct {{ keys }}
from raw_stocked
semi join {% include "stage/inputs/_launches.sql" %} as launches on {{ macros.belongs(side, "launches", "raw_stocked") }}
