{# A CTE with a row per item and way of naming rivals: the items that share two traits with it, one, or none. #}
{% set traits = ((panel.keys if panel.keys | length > 1 else ()) + panel.attributes) | unique(attribute="name") | list %}
{% macro candidate(shared) -%}
    {'shared': [{% for trait in shared %}{{ trait.name | text }}, {% endfor %}]::varchar[], 'trait_values': [{% for trait in shared %}{{ trait }}::varchar, {% endfor %}]::varchar[]}
{%- endmacro %}
candidates as materialized (
    select item, shared, dense_rank() over (order by shared, trait_values)::integer as rival_group
    from (
        select item, unnest([
            {{ candidate([]) }},
{% for one in traits %}
            {{ candidate([one]) }},
    {# Pairs grow with the square, so only the first eight traits make them. #}
    {% for other in traits[loop.index:8] %}
            {{ candidate([one, other]) }},
    {% endfor %}
{% endfor %}
        ], max_depth := 2)
        from items
        inner join item_keys using (item)
    )
    where list_count(trait_values) = len(trait_values)
)
