-- The rows of `source_cells`, and whether each meets `sales.where`. A plan for the future has no demand, and need only not fail it.
{% import "sources/text.sql" as text %}
with judged as (
    select _csrl_part as part, _csrl_line as line, (
{{ where | sql }}
    )::boolean as is_sale
    from (
        select distinct part as _csrl_part, line as _csrl_line
{% for column in named %}
            , {{ text.cell(column.alias) }}{% if types["_" ~ column.alias] == "VARCHAR" %} collate nocase{% endif %} as {{ column.name | identifier }}
{% endfor %}
        from source_cells
    )
)

select source_cells.*, coalesce(is_sale, if(nullif(trim(_demand::varchar), '') is null, true, null)) as is_sale
from source_cells
inner join judged using (part, line)
order by part, line
