-- One row per item with a state: its digest, its plans' effects, and the sums of all but its latest periods.
{% import "state/_state.sql" as state with context %}
{% import "features/_memory.sql" as memory with context %}
{% set means = [("level", "demand", "level")] %}
{% for c in panel.known | map(attribute="column") %}
    {% set _ = means.append((c ~ "_usual", c, "level")) %}
{% endfor %}
with periods as (
{{ memory.periods() }}
    where t <= {{ state.summed_to }} and item in (select item from item_digests)
),

sums as (
    select
        item,
        count(demand) as periods_known,
        sum(demand) as total,
{% for known in panel.known %}
        max(abs({{ known }})) as {{ known.column | sql }}_largest,
{% endfor %}
{{ memory.sums(means) }}
    from periods
    group by item
)

select *
from sums
inner join item_digests using (item)
inner join plan_effects using (item)
{% if pooled %}
inner join structure_summaries using (item)
{% endif %}
