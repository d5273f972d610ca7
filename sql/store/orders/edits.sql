-- One row per quantity in the planner's file, with the items that it may mean.
-- A spreadsheet may have changed a key's case or spaces, dropped its leading zeros, or kept the mark that disarms a formula.
{% import "macros/staging.sql" as macros %}
{% macro loosely(label) -%}
    regexp_replace(regexp_replace({{ macros.squeezed(label) }}, '(^| / )[''0]+([^ ])', '\1\2', 'g'), '\.0+($| / )', '\1', 'g')
{%- endmacro %}
with written as (
    select
        row_number() over () as line,
        coalesce({{ macros.label(keys) if keys else "label" | sql }}, '(no name)') as written,
        order_id,
        packs,
        unnest([
{% for column, day in quantities.items() %}
            {'day': {{ day }}::date, 'quantity': {{ column | identifier }}::double},
{% endfor %}
        ], recursive := true)
    from raw_edits
),

known as (
    select label from proposed_lines union select label from standing_lines
),

alike as (
    select {{ loosely("label") }} as loose, list(label order by label) as labels from known group by loose
)

select
    written.* replace (try_cast(order_id as integer) as order_id),
    if(list_contains(labels, written), [written], coalesce(labels, [])) as labels,
    if(list_contains(labels, written), written, labels[1]) as label
from written
left join alike on {{ loosely("written") }} = loose
