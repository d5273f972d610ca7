-- One row per feed and slot of history in which it has rows. A feed is the items that share a value, such as a store.
{% import "staging/macros.sql" as macros %}
select null::varchar as name, null::varchar as value, 0 as slot, 0::bigint as rows, 0::bigint as items
where false
{% for feed in feeds %}
union all
select
    {{ feed.name | text }},
    {{ macros.key_text(feed) }},
    {{ macros.slot(timeline) }},
    count(*),
    min(facts.items)
from raw_sales
inner join (
    select item, {{ feed }}, count(*) over (partition by {{ feed }}) as items
    from raw_item_facts
    semi join sold_items using (item)
) as facts using (item)
where date <= {{ timeline.last_day }} and facts.{{ feed }} is not null and facts.items > 1
group by facts.{{ feed }}, {{ macros.slot(timeline) }}
{% endfor %}
