-- One row per item and period that can be scored: its demand is known, and stock did not cap it.
select item, date, sold as actual
from item_sales
inner join calendar using (t)
where sold is not null and not capped
