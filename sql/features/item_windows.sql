-- One row per item and past period: statistics of what was known by then, in the data's own units.
-- Items that are not trained on need only the origin's row, which plain aggregates give far faster than windows.
{% import "macros/windows.sql" as w %}
{% import "state/_state.sql" as state with context %}
{% import "features/_memory.sql" as memory with context %}
{% macro latest(value, back=0) -%}
    {% if not training %}max(if(t = {{ -back }}, {{ value | sql }}, null))
    {%- elif back %}lag({{ value | sql }}, {{ back }}) over history
    {%- else %}{{ value | sql }}{% endif %}
{%- endmacro %}
{% macro lately(function, value, periods) -%}
    {% if not training %}{{ function | sql }}(if(t > {{ -periods }}, {{ value | sql }}, null))
    {%- else %}{{ function | sql }}({{ value | sql }}) over {{ w.last(periods) }}{% endif %}
{%- endmacro %}
with periods as (
{{ memory.periods() }}
),

found as (
    select
        item,
{% for column in ["t", "demand", "scale", "age", "lifetime_mean", "capped", "shift"] %}
        {{ latest("periods." ~ column) }} as {{ column | sql }},
{% endfor %}
{% for back in range(1, frequency.lags) %}
        {{ latest("demand", back) }} as lag_{{ back }},
{% endfor %}
        {{ lately("avg", "demand", frequency.short) }} as mean_short,
        {{ lately("avg", "demand", 2 * frequency.short) }} as mean_double,
        {{ lately("avg", "demand", frequency.medium) }} as mean_medium,
        {{ lately("min", "demand", frequency.short) }} as lowest,
        {{ lately("max", "demand", frequency.medium) }} as highest,
        {{ lately("avg", "(demand = 0)::integer", frequency.short) }} as zeros_short,
        {{ lately("avg", "(demand = 0)::integer", frequency.medium) }} as zeros_medium,
{% if stockouts %}
        {{ lately("avg", "capped::integer", frequency.medium) }} as capped_share,
{% endif %}
{% for past in panel.past %}
        {{ latest(past.column) }} as {{ past.column | sql }},
        {{ lately("avg", past.column, frequency.short) }} as {{ past.column | sql }}_short,
{% endfor %}
{% for measure in ratio_measures %}
        {{ lately("avg", measure.column, frequency.short) }} as {{ measure.column | sql }}_recent,
{% endfor %}
{% if training %}
    {% for name, value, speed in memory.means %}
        {{ w.exponential_mean(value, frequency.smoothing[speed]) }} as {{ name | sql }},
    {% endfor %}
        periods.age - max(if(demand > 0, periods.age, null)) over {{ w.so_far() }} as since_sale,
    {% for known in panel.known %}
        covar_pop(log_demand, {{ known }}) over {{ w.so_far() }} as {{ known.column | sql }}_covariance,
        regr_sxx(log_demand, {{ known }}) over {{ w.so_far() }} as {{ known.column | sql }}_squares,
    {% endfor %}
    from periods
    window history as (partition by item order by t)
{% else %}
{{ memory.sums() }}
    from periods
    group by item
{% endif %}
)

select
    found.*,
{% if not training %}
    {% macro both(name) %}{{ state.resumed("found." ~ name, name) }}{% endmacro %}
    {% for name, _, _ in memory.means %}
    {{ both(name ~ "_total") }} / nullif({{ both(name ~ "_weight") }}, 0) as {{ name | sql }},
    {% endfor %}
    found.age - greatest(found.age_at_sale, {{ "settled.age_at_sale" | sql if rolling else none }}) as since_sale,
    {% for c in panel.known | map(attribute="column") | map("sql") %}
        {% set count %}nullif({{ both(c ~ "_count") }}, 0){% endset %}
        {# Two stretches also vary by how far apart their means are. #}
        {% macro between(mean) -%}
            {% if rolling %}+ coalesce(
                (found.{{ c }}_avgx - settled.{{ c }}_avgx) * (found.{{ c }}_{{ mean | sql }} - settled.{{ c }}_{{ mean | sql }})
                * found.{{ c }}_count * settled.{{ c }}_count / {{ count }}, 0
            ){% endif %}
        {%- endmacro %}
    ({{ both(c ~ "_sxy") }} {{ between("avgy") }}) / {{ count }} as {{ c }}_covariance,
    {{ both(c ~ "_sxx") }} {{ between("avgx") }} as {{ c }}_squares,
    {% endfor %}
{% endif %}
from found
{{ state.join_sums() }}
