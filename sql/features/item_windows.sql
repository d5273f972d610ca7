-- One row per item of the batch and past period: statistics of what was known by then, in the data's own units.
{% import "macros/windows.sql" as w %}
with periods as (
    select
        item_levels.*,
        ln(item_levels.demand + 0.25 * nullif(lifetime_mean, 0)) as log_demand,
{% for measure in panel.known + panel.past %}
        series.{{ measure }},
{% endfor %}
{% for known in panel.known %}
        series.{{ known }} > {{ known.column | sql }}_usual + 1e-6 * {{ known.column | sql }}_size as {{ known.column | sql }}_raised,
{% endfor %}
    from item_levels
    inner join series using (item, t)
    left join batch_plans using (item, t)
    where item between {{ batch.first }} and {{ batch.last }}
)

select
    item,
    t,
    demand,
    level,
    scale,
    age,
    lifetime_mean,
{% for back in range(1, spans.lags) %}
    lag(demand, {{ back }}) over history as lag_{{ back }},
{% endfor %}
    avg(demand) over {{ w.last(spans.short) }} as mean_short,
    avg(demand) over {{ w.last(2 * spans.short) }} as mean_double,
    avg(demand) over {{ w.last(spans.medium) }} as mean_medium,
    {{ w.exponential_mean("demand", spans.smoothing.fast) }} as fast,
    {{ w.exponential_mean("demand", spans.smoothing.slow) }} as slow,
    -- Square roots tame one-off orders as a rolling median would, at a fraction of its cost.
    pow({{ w.exponential_mean("sqrt(demand)", spans.smoothing.level) }}, 2) as typical,
    pow({{ w.exponential_mean("sqrt(demand)", spans.smoothing.slow) }}, 2) as typical_slow,
    {{ w.exponential_mean("pow(demand - level, 2)", spans.smoothing.level) }} as variance,
    min(demand) over {{ w.last(spans.short) }} as lowest,
    max(demand) over {{ w.last(spans.medium) }} as highest,
    avg((demand = 0)::integer) over {{ w.last(spans.short) }} as zeros_short,
    avg((demand = 0)::integer) over {{ w.last(spans.medium) }} as zeros_medium,
    {{ w.exponential_mean("(demand = 0)::integer", spans.smoothing.slow) }} as zeros_slow,
    t - max(if(demand > 0, t, null)) over {{ w.so_far() }} as since_sale,
{% if stockouts %}
    capped,
    avg(capped::integer) over {{ w.last(spans.medium) }} as capped_share,
{% endif %}
{% if panel.frequency == "day" %}
    avg(demand) over {{ w.last(4, "weekdays") }} as weekday_mean,
    avg(demand) over {{ w.last(13, "weekdays") }} / nullif(avg(demand) over {{ w.last(91) }}, 0) as weekday_profile,
{% endif %}
{% if yearly %}
    avg(demand) over (history rows between {{ spans.year_smoothing }} preceding and {{ spans.year_smoothing }} following) as around,
{% endif %}
{% for known in panel.known %}
    {% set c = known.column | sql %}
    {{ w.exponential_mean(c, spans.smoothing.fast) }} as {{ c }}_fast,
    {{ w.exponential_mean("if(" ~ c ~ "_raised, demand, null)", spans.smoothing.slow) }} as {{ c }}_when_raised,
    {{ w.exponential_mean("if(not " ~ c ~ "_raised, demand, null)", spans.smoothing.slow) }} as {{ c }}_when_not,
    covar_pop(log_demand, {{ c }}) over {{ w.so_far() }} as {{ c }}_covariance,
    regr_sxx(log_demand, {{ c }}) over {{ w.so_far() }} as {{ c }}_squares,
{% endfor %}
{% for past in panel.past %}
    {% set c = past.column | sql %}
    {{ c }},
    avg({{ c }}) over {{ w.last(spans.short) }} as {{ c }}_short,
    {{ w.exponential_mean(c, spans.smoothing.level) }} as {{ c }}_usual,
{% endfor %}
{% for measure in ratio_measures %}
    avg({{ measure }}) over {{ w.last(spans.short) }} as {{ measure.column | sql }}_recent,
{% endfor %}
from periods
window
    history as (partition by item order by t),
    weekdays as (partition by item, -t % 7 order by t)
