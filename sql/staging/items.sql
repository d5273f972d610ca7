-- One row per item.
with history as (
    select item, min(t) as first_t, count(demand) as periods, bool_and(demand = round(demand)) as whole
    from series group by item
)
select item, seed, 'selling' as state, first_t, periods, whole, over_cost, under_cost, null::varchar as own_cluster
    {% for field in panel.attributes %}, {{ field }}{% endfor %}

from history join item_keys using (item) left join raw_costs using ({{ panel.keys }})
{% if panel.attributes %} left join raw_items using ({{ panel.keys }}) {% endif %}
order by item
