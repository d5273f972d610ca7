{# A time in whole periods. `periods_per_unit` has the terms that are given in another unit.
   A wait is rounded up, but for a tenth of a period, so that 31 days are one month. A life goes to the nearest. #}
{% macro in_periods(term, value, periods_per_unit) -%}
    {% if term not in periods_per_unit -%}
        {{ value }}
    {%- elif "spread" in term -%}
        {{ value }} * {{ periods_per_unit[term] }}
    {%- else -%}
        {% set periods %}{{ value }} * {{ periods_per_unit[term] }}{% endset %}
        case when {{ value }} < 0 then floor({{ periods }}) when {{ value }} = 0 then 0 when {{ value }} > 0 then greatest(
            {% if "life" in term %}round({{ periods }}){% else %}ceil({{ periods }} - 0.1){% endif %},
            {{ 0 if term in ("lead_time", "life_left") else 1 }}
        ) end
    {%- endif %}
{%- endmacro %}

{# A quantity in the units of the sales. #}
{% macro in_units(settings, term, value, pack_size="pack_size") -%}
    {{ value }}{% if settings.in_packs(term) %} * {{ pack_size | sql }}{% endif %}
{%- endmacro %}

{# What an order is a multiple of. Loose goods with no pack get three significant digits of their usual order. #}
{% macro order_step(usual_order) -%}
    coalesce(pack_size, if(not loose or {{ usual_order | sql }} < 1e-4, 1, least(pow(10, floor(log10(greatest({{ usual_order | sql }}, 1e-4))) - 2), 1)))
{%- endmacro %}
