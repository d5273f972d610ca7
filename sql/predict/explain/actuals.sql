-- One row per item and past period.
select item, date, if(closed, 0, sold) as demand, capped, promotions.item is not null as promoted
from item_sales
inner join calendar using (t)
left join promotions using (item, t)
