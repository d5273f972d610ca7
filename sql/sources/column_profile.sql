-- One row: what a column of `source_sample` holds, for `csrl init` to guess its role.
{% import "sources/text.sql" as text %}
{% set cell = text.cell(alias) %}
select
    count(*) filter (not numbers.missing) / greatest(count(*), 1) as filled,
    count(distinct {{ cell }}) as different,
    coalesce(avg((list_count(dates.readings) > 0)::integer) filter (not dates.missing and {{ cell }} <> {{ unsaved | text }}), 0),
    -- Formulas that have no result count as numbers, so that a column of them is refused for what it is.
    coalesce(avg((list_count(numbers.readings) > 0 or {{ cell }} = {{ unsaved | text }})::integer) filter (not numbers.missing), 0),
    coalesce(avg((list_count(flags.readings) > 0)::integer) filter (not flags.missing), 0),
    arg_min({{ cell }}, source_sample.rowid) filter (not numbers.missing) as example,
    list(coalesce(numbers.readings[1], numbers.readings[2], list_min(dates.readings) - date '1970-01-01') order by source_sample.rowid) as numbers
from source_sample
left join {{ text.readings("date") }} as dates on dates.written = {{ cell }}
left join {{ text.readings("number") }} as numbers on numbers.written = {{ cell }}
left join {{ text.readings("flag") }} as flags on flags.written = {{ cell }}
