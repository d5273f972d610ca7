-- One row per example that a model can learn from: a past period t, and the step from which it is forecast.
-- Each period is used `draws` times, once or twice. Draw 0 has a random step, and draw 1 the step half a horizon on.
-- The random number depends on the period's own date, so a later run makes the same examples.
{% import "macros/windows.sql" as w %}
with targets as (
    select
        item,
        t,
        demand,
        capped,
        least({{ features.horizon }}, t - first_t) as longest_step,
        {{ w.uniform("seed", "t + %d" % timeline.origin_number, settings.seed) }} as luck
    from series
    inner join (select item, t from period_effects where not off_season) using (item, t)
    inner join items using (item)
    where t > {{ -frequency.training }} and (t <= last_t) is not false
        -- The future's demand is NULL. A stock-out with no sale says nothing about demand.
        and demand is not null and not (capped and demand = 0)
)

select item, t, 1 + floor((luck + draw / {{ draws }}) % 1 * longest_step)::integer as step, 'train' as split, draw, demand, capped
from targets
cross join (select range::integer as draw from range({{ draws }}))
where draw < longest_step
