-- One row per shelf and period to replay: the recent demand of all that it provides for.
{% import "macros/sums.sql" as sums %}
select draws.item, period, date, {{ sums.exact("recent * units") }} as recent
from draws
semi join replayed_items using (item)
inner join replayed_demand on seller = replayed_demand.item
group by draws.item, period, date
order by period, draws.item
