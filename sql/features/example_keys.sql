-- One row per example: an item, a target period t, and the step from the origin to it.
{% import "macros/windows.sql" as w %}
with periods as (
    select item, t, demand, capped, seed, least({{ panel.horizon }}, t - first_t) as reach
    from series
    inner join items using (item)
    where (t <= last_t) is not false
),

known_periods as (
    from periods
    -- A stock-out with no sale says nothing about demand.
    where demand is not null and not (capped and demand = 0)
{% if not training %}
        and false
{% elif not piloting %}
        and item in (select item from own_items)
{% endif %}
)

-- Each past period is a target a few times, at steps spread evenly from a random start.
-- That hangs on its date, so a later run makes the same examples of it.
select
    item,
    t,
    1 + floor(({{ w.uniform("seed", "t + %d" % panel.timeline.origin_number, model.seed) }} + draw / {{ draws }}) % 1 * reach)::integer as step,
    'train' as role,
    draw,
    demand,
    capped
from known_periods
cross join (select range::integer as draw from range({{ draws }}))
where t > {{ -frequency.training }} and draw < reach
{% if validation_origins %}
union all
select item, t, t - origin as step, 'validation' as role, 0 as draw, demand, capped
from known_periods
cross join (select unnest([{{ validation_origins }}]) as origin)
where t - origin between 1 and reach and item in (select item from validation_items)
{% endif %}
union all
select item, t, t as step, 'future' as role, 0 as draw, demand, capped
from periods
where t > 0
