-- One row per row of a side table, with its keys typed and spelt as the sales have them.
{% import "macros/staging.sql" as macros %}
-- An exact match comes first. Failing that, runs of spaces are ignored; and so are leading zeros where one side is
-- a number, and case where one is a UUID, provided that only one key fits.
{% macro loose(text, ours, theirs) -%}
    {% if ours.type == theirs.type -%}
        {{ macros.spaced(text) }}
    {%- else -%}
        {{ macros.name_of(text) }}
    {%- endif %}
{%- endmacro %}
with
{% for ours, theirs, reference in pairs %}
ours_{{ loop.index }} as (
    select distinct {{ ours }} as key, {{ macros.key_text(ours) }} as text from {{ reference | identifier }}
),

near_{{ loop.index }} as (
    select {{ loose("text", ours, theirs) }} as text, min(key) as key
    from ours_{{ loop.index }}
    group by all
    having count(*) = 1
),

theirs_{{ loop.index }} as (
    select
        written,
        {{ macros.key_text(theirs, "written" | sql) }} as text,
        try_cast({{ macros.key_text(theirs, "written" | sql) }} as {{ ours.type | sql }}) as converted
    from (select distinct {{ theirs }} as written from {{ side.table | identifier }})
),

spelling_{{ loop.index }} as (
    select
        theirs.written,
        theirs.text,
        coalesce(exact.key, near.key, case
            -- A cast may round, and 1.5 is not item 2.
            when {{ loose(macros.key_text(ours, "converted" | sql), ours, theirs) }}
                = {{ loose("theirs.text", ours, theirs) }} then converted
        end) as key
    from theirs_{{ loop.index }} as theirs
    left join ours_{{ loop.index }} as exact on theirs.text = exact.text
    left join near_{{ loop.index }} as near on {{ loose("theirs.text", ours, theirs) }} = near.text
),

{% endfor %}
side as (
    from {{ side.table | identifier }}
)

select
    {% for key in side.keys %}
    spelling_{{ loop.index }}.key as {{ key }},
    {% endfor %}
    {% for field in side.fields %}
    side.{{ field }},
    {% endfor %}
    case
        when false{% for key in side.keys %} or spelling_{{ loop.index }}.key is null{% endfor %}

            then concat_ws(' / ', null{% for key in side.keys %}, spelling_{{ loop.index }}.text{% endfor %})
    end as unusable_key
from side
{% for key in side.keys %}
left join spelling_{{ loop.index }} on side.{{ key }} = spelling_{{ loop.index }}.written
{% endfor %}
