-- One row per override, with the periods that it spans and a name that says all of it.
{% import "macros/staging.sql" as macros %}
{% from "stage/overrides/_respelt.sql" import respelt %}
with written as (
    select distinct
        start,
        coalesce({{ "until" | sql if "until" in given else none }}, start) as until,
{% for name in ("units", "factor") %}
        {{ name | sql if name in given else none }}::double as {{ name | sql }},
{% endfor %}
        nullif(trim({{ "reason" | sql if "reason" in given else none }}), '') as reason,
{% for field in chosen %}
        nullif(trim({{ respelt("raw_overrides." ~ field.column, field) }}), '') as {{ field }},
{% endfor %}
    from raw_overrides
)

select
    *,
    concat(
        coalesce(nullif(concat_ws(', ', null{% for field in chosen %}, {{ (field.name ~ " ") | text }} || {{ field }}{% endfor %}), ''), 'all items'),
        ', ', start, if(until <> start, ' to ' || until, ''), ': ',
        regexp_replace(units::varchar, '\.0$', '') || ' units', 'times ' || factor, ' (' || reason || ')'
    ) as override,
    {{ macros.slot(timeline.by_period, "start") }} as first_t,
    {{ macros.slot(timeline.by_period, "until") }} as last_t
from written
