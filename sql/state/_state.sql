{# Running state sums up an item's periods as far as `summed_to`. It was settled `since` periods before the origin,
   and is stored with t counted from then. Import this `with context`. #}
{% set summed_to = -since - frequency.tail %}

{# A capped period is judged by those before it, so a few more are read than are used. #}
{% set first_read = summed_to - frequency.medium + 1 %}

{% macro shifted(table) -%}
    (select * replace (t - {{ since }} as t) from {{ table | sql }})
{%- endmacro %}

{# The two sums whose ratio is an exponential mean. #}
{% macro weighted(value, speed) -%}
    ({{ value | sql }}) * pow({{ 1 - frequency.smoothing[speed] }}, -t - {{ since }})
{%- endmacro %}

{% macro weights(value, speed) %}{{ weighted("(%s) * 0 + 1" % value, speed) }}{% endmacro %}

{# A sum of the periods in hand, with the stored one of those before them. #}
{% macro resumed(sum, name) -%}
    {% if rolling %}(coalesce({{ sum | sql }}, 0) + coalesce(settled.{{ name | sql }}, 0)){% else %}{{ sum | sql }}{% endif %}
{%- endmacro %}

{# An exponential mean up to each row, over the window `history`. #}
{% macro running_mean(name, value, speed) -%}
    {% set so_far = " over (history rows unbounded preceding)" %}
    ({{ resumed("sum(%s)%s" % (weighted(value, speed), so_far), name ~ "_total") }}
        / nullif({{ resumed("sum(%s)%s" % (weights(value, speed), so_far), name ~ "_weight") }}, 0))
{%- endmacro %}

{% macro join_sums() -%}
    {% if rolling %}inner join stored_settled_items as settled using (item){% endif %}
{%- endmacro %}
