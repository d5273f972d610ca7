-- One row per row of a result table, for the user's session: pack the sources, call the pipeline once, unpack.
{% import "functions/macros.sql" as macros with context %}
with _csrl_answer as materialized (
    select {{ call.udf | identifier }}({{ call.request | text }}, {
    {% for source in sources %}
        'source_{{ loop.index }}': {
            'header': (select _csrl_source from {{ macros.rows_of(source) }} as _csrl_source limit 0),
            'rows': (
                select list(_csrl_source)
                from (
                    {% if source in wanted %}
                    -- A name that matches nothing is reported by the pipeline, with the nearest in the header.
                    select columns(lambda name: {{ macros.letters("name" | sql) }} in (
                        {% for name in wanted[source] %}{{ macros.letters(name | text) }}, {% endfor %}'csrlrow'
                    ))
                    {% endif %}
                    from (select *, true as _csrl_row from {{ macros.rows_of(source) }})
                ) as _csrl_source
            ),
        },
    {% endfor %}
    }) as outcome
),

{% if keys %}
_csrl_key_types as (
    select {{ macros.listed(keys | map("first")) }} from {{ macros.rows_of(sources[0]) }} limit 0
),
{% endif %}

_csrl_results as (select unnest(_csrl_value(outcome)) as result from _csrl_answer)

select
    {% for name, key in keys %}
    cast_to_type(result.item_keys[{{ loop.index }}], (select {{ name | identifier }} from _csrl_key_types))
        as {{ key.name | identifier }},
    {% endfor %}
    {% for name, column in results.items() %}
    result.{{ column.name | identifier }} as {{ name | identifier }},
    {% endfor %}
from _csrl_results
order by all
