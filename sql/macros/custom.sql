{# The windows that users' own features may name. #}
{% macro windows(custom) -%}
window
    history as (
        partition by {% for key in custom.keys %}{{ key.name | identifier }}{% if not loop.last %}, {% endif %}{% endfor %}

        order by {{ custom.date.name | identifier }}
    ){% for span in custom.spans %},
    last_{{ span }} as (history rows {{ span - 1 }} preceding){% endfor %}
{%- endmacro %}
