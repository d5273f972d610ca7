-- One row per column of a published table and text in it that matches the pattern.
with cells as (
    select unnest([
    {% for name, type in types.items() %}
        {% set column = name | identifier %}
        {% set value %}{% if type == "VARCHAR" %}{{ column }}::varchar{% else %}array_to_string({{ column }}, ', '){% endif %}{% endset %}
        {'name': {{ name | text }}, 'value': {{ value }}},
    {% endfor %}
    ], recursive := true)
    from (select distinct {% for name in types %}{{ name | identifier }}, {% endfor %} from edition.csrl.{{ table | identifier }})
)

select distinct name, value from cells where regexp_matches(value, {{ pattern | text }}) order by all
