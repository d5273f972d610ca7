-- One row per item and future period with a gap in its plans: for each known column, the share of it that nobody has planned yet.
-- Where other items' plans are given, and the date is near, a gap only says that nothing special is on.
select
    item,
    t,
    count(*) filter (not closed) as gaps,
    -- A list of events is bound to end somewhere, and prices need no plan at all.
    bool_or(false{% for c in covariates if c.known and (c.every_date or not c.plan) and c.planned_until > 0 %} or {{ c.column | sql }}_lacking{% endfor %}) as unexpected,
{% for c in covariates if c.known %}
    count(*) filter ({{ c.column | sql }}_lacking and slot > {{ [c.planned_until, timeline.grain.frequency.medium] | min }}) / min(slots) as {{ c.field }},
{% endfor %}
from plan_gaps
inner join (select t, count(*) as slots from slots group by t) using (t)
group by item, t
