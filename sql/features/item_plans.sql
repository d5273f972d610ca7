-- One row per item and period, future ones too: each known-ahead column, its usual value so far, and its departure from that.
{% import "macros/windows.sql" as w %}
select
    item,
    t,
{% for c in panel.known | map(attribute="column") | map("sql") %}
    {{ c }},
    lag({{ c }}) over history as {{ c }}_before,
    {{ w.exponential_mean(c, frequency.smoothing.level) }} as {{ c }}_usual,
    -- Dividing by the largest value so far suits flags, prices and counts alike.
    coalesce(nullif(max(abs({{ c }})) over {{ w.so_far() }}, 0), 1) as {{ c }}_size,
    ({{ c }} - {{ c }}_usual) / {{ c }}_size as {{ c }}_departure,
{% endfor %}
from series
where t >= {{ -frequency.memory }}
window history as (partition by item order by t)
