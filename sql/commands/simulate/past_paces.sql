-- One row per item that has sold: its recent demand, as the table paces would have it. It weighs the costs of a shelf
-- that provides for several, and no order sees it.
{% import "macros/sums.sql" as sums %}
select item, coalesce({{ sums.exact("sold") }} / count(sold), 0) as mean_demand, mean_demand as later_demand
from (from items where state not in ('new', 'unlisted', 'supplying'))
left join (from item_sales where t > {{ -frequency.recent }}) using (item)
group by item
