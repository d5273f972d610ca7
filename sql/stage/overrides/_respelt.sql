{% from "macros/staging.sql" import squeezed %}
{# A typed cell as the items spell it, if just one value of that key or attribute is the same but for runs of spaces. #}
{% macro respelt(written, field) -%}
    {% if field.type == "VARCHAR" -%}
    coalesce((
        select min(spelling)
        from (select distinct {{ field }} as spelling from raw_item_facts)
        where {{ squeezed("spelling") }} = {{ squeezed(written) }}
        having count(distinct lower(trim(spelling))) = 1
    ), {{ written | sql }})
    {%- else -%}
    {{ written | sql }}
    {%- endif %}
{%- endmacro %}
