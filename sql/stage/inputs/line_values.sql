-- One row per value of a column that says whether a line is a sale, with its units. Returns are netted, and need no verdict.
{% set cell = (column.alias | identifier) ~ "::varchar" | sql %}
with spelt as (
    select lower({{ cell }}) as written, sum(greatest(demand, 0)) as units, coalesce(sum(demand), 0) as net from raw_sales group by written
),

{% if kind == "mark" %}
marked as (
    select written not in ({{ (words.NO + words.MISSING) | map("text") | list }}) and regexp_matches(written, '[\pL1-9]') as is_marked, units
    from spelt
)

select if(is_marked, 'filled', null) as text, if(min(is_marked), 'no sale', 'sale') as verdict, sum(units) as units
from marked
group by text
{% else %}
worded as (
    select *, bool_or(regexp_matches(words, {{ patterns.plain_sale | text }})) over () is true as has_plain_sale
    from (select *, trim(regexp_replace(written, '[^\pL\d]+', ' ', 'g')) as words from spelt)
)

select
    written as text,
    case
        when regexp_matches(words, {{ patterns.undone | text }}) and not regexp_matches(words, {{ patterns.hedged | text }}) then 'no sale'
        -- A type is that of a movement if one of its values is plainly a sale.
        when {{ kind == "status" }} and not ({{ is_type }} and has_plain_sale)
            then 'sale'
        when written is null or regexp_matches(words, {{ patterns.sale | text }}) then 'sale'
        else 'unsure'
    end as verdict,
    if(verdict = 'no sale', worded.units, net) as units
from worded
{% endif %}
order by 3 desc, text
