-- One row per detailed item and period that was inferred to be out of stock, the newest first.
{% import "store/views/_rows.sql" as rows with context %}
select place, date, round(sold, 3) as sold, sign
from {{ rows.derived("stockouts") }}
inner join detailed_items using (item)
qualify row_number() over (partition by item order by date desc) <= 50
order by place, date desc
