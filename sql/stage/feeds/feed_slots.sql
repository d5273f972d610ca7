-- One row per feed and slot of history in which it has rows. The feed of all items must also have a sale.
{% import "macros/staging.sql" as macros %}
{% import "macros/sums.sql" as sums %}
select
    'all' as kind,
    'all items' as name,
    {{ macros.slot(timeline) }} as slot,
    sum(sales)::bigint as sales,
    {{ sums.exact("units") }} as units
from sales_dates
where date <= {{ timeline.last_day }} and sales_dates.sales > 0
group by slot
union all
select kind, name, {{ macros.slot(timeline) }} as slot, count(*) filter (demand > 0), {{ sums.exact("greatest(demand, 0)") }}
from raw_sales
inner join item_feeds using (item)
where date <= {{ timeline.last_day }}
group by kind, name, slot
