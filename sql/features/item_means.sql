-- One row per item and origin of an example: its long-run statistics then, which go back at most `frequency.memory`.
-- Each is a ratio of sums. So the periods are first summed from one origin to the next, and those sums are accumulated.
{% import "macros/windows.sql" as w %}
{% set known = panel.known | map(attribute="column") | map("sql") | list %}
{# Exponentially weighted means: the name of each, its value, and the speed at which it forgets. #}
{% set means = [
    ("fast", "adjusted", "fast"),
    ("slow", "adjusted", "slow"),
    ("root", "sqrt(adjusted)", "level"),
    ("root_slow", "sqrt(adjusted)", "slow"),
    ("variance", "(adjusted - level) * (adjusted - level)", "level"),
    ("zeros_slow", "(adjusted = 0)::integer", "slow"),
] %}
{% for c in known %}
    {% do means.append((c ~ "_fast", c, "fast")) %}
    {% do means.append((c ~ "_when_raised", "if(" ~ c ~ "_raised, adjusted, null)", "slow")) %}
    {% do means.append((c ~ "_when_not", "if(not " ~ c ~ "_raised, adjusted, null)", "slow")) %}
{% endfor %}
{% for past in panel.past %}
    {% do means.append((past.column ~ "_usual", past.column, "level")) %}
{% endfor %}
{# A forecast has one origin for each item, and so needs no sorting and no window, which are most of the work. #}
{% macro so_far(name, total="sum") -%}
    {% if first_origin %}{{ total | sql }}({{ name | sql }}) over so_far{% else %}{{ name | sql }}{% endif %}
{%- endmacro %}
with origins as (
    select distinct item, t - step as origin from example_keys
),

periods as (
    select
        item_levels.*,
        origin,
        -- The weight is 1 at t = 0, and less further back. At an earlier origin all weights are too small by one factor,
        -- which cancels in each ratio.
{% for speed, smoothing in frequency.smoothing.items() %}
        pow({{ 1 - smoothing }}, -t) as {{ speed | sql }}_decay,
{% endfor %}
        -- A quarter of the mean is added, so that a period with no sale has a logarithm.
        ln(adjusted + 0.25 * nullif(lifetime_mean, 0)) as log_demand,
{% for c in known %}
        item_plans.{{ c }},
        {{ c }}_departure > 1e-6 as {{ c }}_raised,
{% endfor %}
{% for past in panel.past %}
        series.{{ past }},
{% endfor %}
    from item_levels
{% if known %}
    inner join item_plans using (item, t)
{% endif %}
{% if panel.past %}
    inner join series using (item, t)
{% endif %}
    -- Each period goes to the first origin at or after it.
    {{ "asof" | sql if first_origin else "" | sql }} inner join origins on item_levels.item = origins.item and item_levels.t <= origins.origin
),

stretches as (
    select
        item,
        origin as t,
{% for name, value, speed in means %}
        sum(({{ value | sql }}) * {{ speed | sql }}_decay) as {{ name | sql }}_sum,
        sum({{ w.where_known(value, speed ~ "_decay") }}) as {{ name | sql }}_weight,
{% endfor %}
        max(if(adjusted > 0, age, null)) as age_at_sale,
{% for c in known %}
        count({{ c }} * log_demand) as {{ c }}_n,
        sum({{ w.where_known("log_demand", c) }}) as {{ c }}_x,
        sum({{ w.where_known(c, "log_demand") }}) as {{ c }}_y,
        sum({{ w.where_known("log_demand", c ~ " * " ~ c) }}) as {{ c }}_xx,
        sum({{ c }} * log_demand) as {{ c }}_xy,
{% endfor %}
    from periods
    group by item, origin
)

select
    item,
    t,
{% for name, _, _ in means %}
    {{ so_far(name ~ "_sum") }} / {{ so_far(name ~ "_weight") }} as {{ name | sql }},
{% endfor %}
    {{ so_far("age_at_sale", "max") }} as age_at_sale,
    -- The centred sums of least squares, for the slope of log demand (y) on each plan (x).
{% for c in known %}
    {{ so_far(c ~ "_xy") }} - {{ so_far(c ~ "_x") }} * {{ so_far(c ~ "_y") }} / {{ so_far(c ~ "_n") }} as {{ c }}_sxy,
    {{ so_far(c ~ "_xx") }} - pow({{ so_far(c ~ "_x") }}, 2) / {{ so_far(c ~ "_n") }} as {{ c }}_sxx,
{% endfor %}
from stretches
window so_far as (partition by item order by t rows unbounded preceding)
