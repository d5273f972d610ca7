-- One row per value of a column that says whether a line is a sale, with its units. Returns are netted, and need no verdict.
{% set cell = (column.alias | identifier) ~ "::varchar" | sql %}
with spelt as (
    select lower({{ cell }}) as written, sum(greatest(demand, 0)) as units from raw_sales group by written
),

{% if kind == "mark" %}
marked as (
    select written not in ({{ (words.NO + words.MISSING) | map("text") | list }}) and regexp_matches(written, '[\pL1-9]') as is_marked, units
    from spelt
)

select if(is_marked, 'filled', null) as text, sum(units) as units, if(min(is_marked), 'no sale', 'sale') as verdict
from marked
group by text
{% else %}
worded as (
    select *, trim(regexp_replace(written, '[^\pL\d]+', ' ', 'g')) as words from spelt
)

select
    written as text,
    units,
    case
        when regexp_matches(words, {{ patterns.undone | text }}) and not regexp_matches(words, {{ patterns.hedged | text }}) then 'no sale'
        when {{ kind == "status" }} or written is null or regexp_matches(words, {{ patterns.sale | text }}) then 'sale'
        else 'unsure'
    end as verdict
from worded
{% endif %}
order by units desc, text
