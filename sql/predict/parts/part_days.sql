-- One row per day: its kind, what it weighs in a profile, and each part's length against its usual one.
{% set starts = config.forecast.part_starts %}
{% set zone = config.sales.timezone | text %}
{% macro seconds(minute) %}epoch(timezone({{ zone }}, date + to_minutes({{ minute }}))){% endmacro %}
{# DuckDB takes a time that comes twice for the second of the two. #}
{% macro instant(minute) %}least({{ seconds(minute) }}, {{ seconds(minute - 1) }} + 60){% endmacro %}
with limits as (
    -- A profile is steadier than a level, and every season should count in it.
    select 365 as half_life
)

select
    t,
    date,
    if(date in (select date from public_holidays), 7, isodow(date) - 1) as kind,
    pow(0.5, -t / half_life) as weight,
    [
{% for start in starts %}
    {% set end = starts[loop.index] if not loop.last else 1440 %}
        greatest({{ instant(end) }} - {{ instant(start) }}, 0) / {{ 60 * (end - start) }},
{% endfor %}
    ] as lengths
from calendar
cross join limits
