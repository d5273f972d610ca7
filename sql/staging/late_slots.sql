-- One row per item and slot whose feed was late.
{% import "staging/macros.sql" as macros %}
select null::integer as item, null::integer as slot
where false
{% for feed in feeds %}
union
select facts.item, late_feeds.slot::integer
from late_feeds
inner join raw_item_facts as facts on late_feeds.value = {{ macros.key_text(feed) }}
where late_feeds.name = {{ feed.name | text }}
{% endfor %}
