-- One row per item and future slot in which a known column is not given: neither a value, nor a gap that has a meaning.
-- In a backtest, a gap among the later sales may show that nothing sold, so those slots are left as the history is.
{% import "macros/staging.sql" as macros %}
{% set known = covariates | selectattr("known") | list %}
{% set carrying = known | selectattr("plan") | rejectattr("unplanned_is_zero") | list %}
select
    item,
    slot,
    t,
    closed,
{% for c in known %}
    {% set name = c.column | sql %}
    {{ name }} is null{% if c in carrying %} and (slot between {{ name }}_held.since and {{ name }}_held.until) is not true{% endif %} as {{ name }}_lacking,
{% endfor %}
from filled_slots
{% for c in carrying %}
-- A value holds from an item's first row to its last, or in a list of changes for as long as the list speaks.
left join (
    select item, min(slot) as since, {{ "max(slot)" | sql if c.every_date else c.gaps_speak_until }} as until
    from item_keys
    inner join {{ (c.plan.table ~ "_slots") | identifier }} as plan on {{ macros.belongs(c.plan, "plan", "item_keys") }}
    where {{ c.field }} is not null
    group by item
) as {{ c.column | sql }}_held using (item)
{% endfor %}
where slot > greatest({{ covariates.hindsight_until }}, 0) and (false{% for c in known %} or {{ c.column | sql }}_lacking{% endfor %})
