-- The rows of period_effects for a method that takes demand as it is.
select
    item,
    t,
{% for name in ("calendar_factor", "market_factor", "other_factor", "promotion_factor") %}
    1::double as {{ name | sql }},
{% endfor %}
    false as off_season
from series
where t >= {{ -frequency.memory }}
