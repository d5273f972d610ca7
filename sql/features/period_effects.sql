-- One row per item and period: its effects, which are 1 where it has none. `rest` is all that its demand is not divided by.
{% import "state/_state.sql" as state with context %}
with logs as (
    select
        item,
        t,
{% if adjusting %}
        effects.* exclude (item, t),
        plans.usual,
    {% for known in panel.known %}
        {% set value = "ln(if(%s > 0, %s, null))" % (known.column, known.column) if known == price else known.column %}
        {% set i = loop.index %}
        coalesce(plans.slope[{{ i }}] * least(greatest(coalesce({{ value | sql }} - plans.mean[{{ i }}], 0), -plans.widest[{{ i }}]), plans.widest[{{ i }}]), 0)
            as {{ known }},
    {% endfor %}
{% endif %}
    from series
{% if adjusting %}
    left join {{ state.shifted("stored_settled_effects") if rolling else "item_effects" | sql }} as effects using (item, t)
    left join {{ ("stored_settled_items" if rolling else "plan_effects") | sql }} as plans using (item)
{% endif %}
    where t >= {{ state.first_read if rolling else -frequency.memory - since }}
)

select
    item,
    t,
{% for name in ("factor", "season", "days", "shift") %}
    {{ ("coalesce(%s, 1)" % name if adjusting else "1") | sql }}::double as {{ name | sql }},
{% endfor %}
{% if adjusting %}
    exp(least(greatest({{ price or 0 }}, -4), 4)) as price,
    exp(least(greatest(0{% for known in panel.known if known != price %} + {{ known }}{% endfor %}, -4), 4)) * coalesce(faint, 1) as rest,
    coalesce(off_season, false) as off_season,
    if(t > 0, parts || [{% for known in panel.known %}{{ known }} - usual[{{ loop.index }}], {% endfor %}]::float[], null) as parts
{% else %}
    1::double as price,
    1::double as rest,
    false as off_season
{% endif %}
from logs
