-- One row per item that has a running state: a digest of all that the state is worked out from.
-- An item has none if it is young, if little is known of it lately, or if its level has moved. Its effects are then found anew.
{% import "state/_state.sql" as state with context %}
{% set before = "t between %d and %d" % (1 - since - frequency.short - frequency.medium, -since - frequency.short) %}
with lately as (
    select
        item,
        avg(demand) filter (where t > {{ -frequency.short }} and not capped) as after,
        avg(demand) filter (where {{ before | sql }}) as before,
        stddev_pop(demand) filter (where {{ before | sql }}) as spread
    from series
    where t between {{ -since - frequency.short - frequency.medium }} and 0
    group by item
),

steady as (
    select item
    from lately
    where round(abs(after - before) - greatest((after + before) / 8, 4 * spread / sqrt({{ frequency.short }})), 9) <= 0
),

groups as (
    select item, sum(hash(group_number)) as digest
    from memberships
    group by item
{% if resuming %}
    having bool_and(group_number in (select group_number from stored_settled_groups))
{% endif %}
),

periods as (
    select item, sum(hash(t + {{ since }}, demand, capped{% for field in panel.known + panel.past %}, {{ field }}{% endfor %})) as digest
    from series
    where t <= {{ -since }}
    group by item
    having min(t) < {{ state.first_read }}
)

select item, hash(periods.digest, groups.digest, country) as digest
from items
inner join periods using (item)
inner join groups using (item)
semi join steady using (item)
