{# The same time of year in several years. Import these `with context`. #}

{# Copies of the columns from 0, 1, ... years earlier, over the window `history`. #}
{% macro earlier_years(columns) %}
    {% for column in columns %}
        {% for year in range(frequency.years) %}
    lag({{ column | sql }}, {{ year * frequency.year }}) over history as {{ column | sql }}_{{ year }},
        {% endfor %}
    {% endfor %}
{% endmacro %}

{# One such column over another, summed over the years that have both. Each year counts 0.8 of the one after. #}
{% macro ratio(above, below) -%}
    ({{ _total(above, below) }} / nullif({{ _total(below, above) }}, 0))
{%- endmacro %}

{% macro _total(column, partner) -%}
    (0{% for year in range(frequency.years) %}
        + {{ 0.8 ** year }} * coalesce({{ column | sql }}_{{ year }} + 0 * {{ partner | sql }}_{{ year }}, 0)
    {%- endfor %})
{%- endmacro %}
