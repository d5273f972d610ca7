-- One row per item and period.
select item, t, case when t <= 0 then greatest(demand, 0) + 0 * demand end as demand,
    t <= 0 and {{ "not coalesce(available, true)" | sql if available else false }} as capped
    {% for field in panel.known %}, {{ field }}{% endfor %}
    {% for field in panel.past %}, case when t <= 0 then {{ field }} end as {{ field }}{% endfor %}

from (select {{ panel.keys }}, min(date) as first from raw_sales group by all) join item_keys using ({{ panel.keys }})
join calendar on date >= first and first <= {{ panel.origin }} left join raw_sales using ({{ panel.keys }}, date)
order by item, t
