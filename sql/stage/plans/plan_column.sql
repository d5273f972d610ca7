-- One row: the signs of what kind of table a plan is. It may have a row for every date, or list only the changes
-- from the start of the sales on, or list only the dates on which something is on.
{% import "macros/staging.sql" as macros %}
{% set side = c.plan %}
with entries as (
    select
        {% for key in side.keys %}
        {{ key }},
        {% endfor %}
        {{ macros.slot(timeline) }} as slot,
        min({{ c.in_plan }}) as value
    from {{ side.table | identifier }}
    where {{ c.in_plan }} is not null
    group by all
),

neighbours as (
    select *, lag(slot) over earlier = slot - 1 and lag(value) over earlier = value as repeated
    from entries
    window earlier as ({% if side.keys %}partition by {{ side.keys }} {% endif %}order by slot)
),

owners as (
    select
        {% for key in side.keys %}
        {{ key }},
        {% endfor %}
        min(slot) as first_slot,
        count(*) as slots
    from entries
    group by all
),

starts as (
    select owners.first_slot <= item_spans.first_slot as early
    from item_spans
    inner join item_keys using (item)
    inner join owners on {{ macros.belongs(side, "owners", "item_keys") }}
    where item_spans.first_slot <= 0
),

coverage as (
    select
        sum(slots) >= 0.6 * sum(greatest((select max(slot) from entries), 0) - first_slot + 1) as filled,
        coalesce((select avg(early::integer) >= 0.5 from starts), false) as from_the_start,
        max(slots) as longest
    from owners
)

select
    {% if text %}
    true as flag,
    false as fraction,
    {% else %}
    coalesce(bool_and(value in (0, 1)), true) as flag,
    coalesce(bool_and(abs(value) <= 1), true) as fraction,
    {% endif %}
    (select from_the_start from coverage) as from_the_start,
    -- One short run of rows near the origin is a promotion, not a table of every date.
    (select filled and (from_the_start or longest > {{ timeline.last_slot }} + 7) from coverage) is true as dense,
    count(*) filter (repeated) > count(*) / 4 as repeats,
    count(*) filter (slot <= 0) > 0 as behind,
    count(*) filter (slot between 1 and {{ timeline.last_slot }}) > 0 as ahead,
    (select coalesce(max({{ macros.slot(timeline) }}), 0) from {{ side.table | identifier }}) as last_slot
from neighbours
