{# The statistics that remember an item's whole history. Import this `with context`. #}
{% import "state/_state.sql" as state with context %}
{# Exponential means: a name, a value and a speed. Square roots tame one-off orders as a rolling median would. #}
{% set means = [
    ("fast", "demand", "fast"),
    ("slow", "demand", "slow"),
    ("root", "sqrt(demand)", "level"),
    ("root_slow", "sqrt(demand)", "slow"),
    ("variance", "(demand - level) * (demand - level)", "level"),
    ("zeros_slow", "(demand = 0)::integer", "slow"),
] %}
{% for c in panel.known | map(attribute="column") %}
    {% set _ = means.append((c ~ "_fast", c, "fast")) %}
    {% set _ = means.append((c ~ "_when_raised", "if(%s_raised, demand, null)" % c, "slow")) %}
    {% set _ = means.append((c ~ "_when_not", "if(not %s_raised, demand, null)" % c, "slow")) %}
{% endfor %}
{% for c in panel.past | map(attribute="column") %}
    {% set _ = means.append((c ~ "_usual", c, "level")) %}
{% endfor %}

{# The rows that they are statistics of. #}
{% macro periods() %}
    select
        item_levels.*,
        ln(item_levels.demand + 0.25 * nullif(lifetime_mean, 0)) as log_demand,
{% for measure in panel.known + panel.past %}
        series.{{ measure }},
{% endfor %}
{% for known in panel.known %}
    {% set c = known.column | sql %}
        series.{{ c }} > {{ c }}_usual + 1e-6 * {{ c }}_size as {{ c }}_raised,
{% endfor %}
    from item_levels
    inner join series using (item, t)
    left join item_plans using (item, t)
{% endmacro %}

{# Their sums over a group of those rows, which can be added to those of another. #}
{% macro sums(more=[]) %}
{% for name, value, speed in means + more %}
        sum({{ state.weighted(value, speed) }}) as {{ name | sql }}_total,
        sum({{ state.weights(value, speed) }}) as {{ name | sql }}_weight,
{% endfor %}
        max(if(demand > 0, periods.age, null)) as age_at_sale,
{% for known in panel.known %}
    {% for moment in ("count", "avgx", "avgy", "sxx", "sxy") %}
        regr_{{ moment | sql }}(log_demand, {{ known }}) as {{ known.column | sql }}_{{ moment | sql }},
    {% endfor %}
{% endfor %}
{% endmacro %}
