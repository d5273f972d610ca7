-- One row per anomaly, the newest first: those of the detailed items, and the newest of the other listed ones.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, kind, round(actual, 3) as actual, round(anomalies.expected, 1) as expected, action
from {{ rows.stored("anomalies") }} as anomalies
inner join listed_items using (item)
qualify row_number() over (order by date desc, place) <= {{ most }} or item in (select item from detailed_items)
order by date desc, place
