-- One row per item and period, future ones too: each known-ahead column against its usual value.
{% import "macros/windows.sql" as w %}
{% import "state/_state.sql" as state with context %}
select
    item,
    t,
{% for known in panel.known %}
    {% set c = known.column | sql %}
    {{ c }},
    lag({{ c }}) over history as {{ c }}_before,
    {{ state.running_mean(c ~ "_usual", c, "level") }} as {{ c }}_usual,
    -- Dividing by the largest value so far suits flags, prices and counts alike.
    coalesce(nullif(greatest(max(abs({{ c }})) over {{ w.so_far() }}, {{ ("settled.%s_largest" % c) | sql if rolling else 0 }}), 0), 1) as {{ c }}_size,
{% endfor %}
from series
{{ state.join_sums() }}
where t >= {{ state.summed_to + 1 if rolling else -frequency.memory - since }}
window history as (partition by item order by t)
