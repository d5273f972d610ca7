-- One row: what a column of `source_sample` holds, for `csrl init` to guess its role.
{% import "sources/text.sql" as text %}
select
    count(*) filter (not numbers.missing) / greatest(count(*), 1) as filled,
    count(distinct {{ text.cell(alias) }}) as different,
    coalesce(avg((list_count(dates.readings) > 0)::integer) filter (not dates.missing), 0) as dates,
    coalesce(avg((list_count(numbers.readings) > 0)::integer) filter (not numbers.missing), 0) as numbers,
    coalesce(avg((list_count(flags.readings) > 0)::integer) filter (not flags.missing), 0) as flags,
    coalesce(bool_and(list_bool_or(list_transform(numbers.readings, lambda n: n = round(n)))), false) as whole
from source_sample
left join {{ text.readings("date") }} as dates on dates.written = {{ text.cell(alias) }}
left join {{ text.readings("number") }} as numbers on numbers.written = {{ text.cell(alias) }}
left join {{ text.readings("flag") }} as flags on flags.written = {{ text.cell(alias) }}
