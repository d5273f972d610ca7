{# One row per item and change of all prices: what the horizon would then earn. #}
{% import "_star.sql" as star with context %}
select
    tried.change
    , sum(earned.{{ public("revenue", "items") | identifier }} - earned.{{ public("revenue_today", "items") | identifier }}) as more_revenue
    , sum(earned.{{ public("margin", "items") | identifier }} - earned.{{ public("margin_today", "items") | identifier }}) as more_margin
    {% for alias, column in filters.items() %}
    , {{ star.as_text(column) }} as {{ alias | identifier }}
    {% endfor %}
from (values (-20), (-10), (10), (20)) as tried (change)
cross join lateral {{ schema | identifier }}.what_if_price(1 + tried.change / 100.0) as earned
join {{ schema | identifier }}.items as items on items.{{ public("item_key", "items") | identifier }} = earned.{{ public("item_key", "items") | identifier }}
group by {{ range(4, 4 + filters | length) | list + [1] }}
