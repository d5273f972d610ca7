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
                    ) or regexp_matches(lower(name), {{ telling | text }}))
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
{% elif keys_of %}
-- A model's keys are the columns that are not its own. `_csrl_row` is there since a struct cannot be empty.
_csrl_key_types as (
    select struct_pack(*columns(lambda name: name not in ('run_id', 'item_key') and not starts_with(name, 'csrl_'))) as keys
    from (select *, true as _csrl_row from {{ macros.rows_of(keys_of) }})
    limit 0
),
{% endif %}

_csrl_results as (select unnest(_csrl_value(outcome)) as result from _csrl_answer)

{% if keys_of %}select * exclude (_csrl_row) from ({% endif %}

select
    {% if keys_of %}
    unnest(cast_to_type(to_json(map_concat(result.item_keys, map {'_csrl_row': 'true'})), (from _csrl_key_types))),
    {% endif %}
    {% for name, key in keys %}
    cast_to_type(map_values(result.item_keys)[{{ loop.index }}], (select {{ name | identifier }} from _csrl_key_types))
        as {{ key.name | identifier }},
    {% endfor %}
    {% for name, column in results.items() %}
    result.{{ column.name | identifier }} as {{ name | identifier }},
    {% endfor %}
from _csrl_results
{% if keys_of %}){% endif %}

order by all
