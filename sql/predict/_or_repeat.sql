{# The quantiles of a mixture: what is forecast, if anything, or else about what `sold` a year ago, which is far more. #}
{% macro or_repeat(quantiles, sold) -%}
    {# A judgement: most one-offs do not return. At the usual service levels it is enough for an order. #}
    {% set chance = 1 / 3 %}
    {# A repeat is equally likely to sell anything within this share of last year's figure. #}
    {% set spread = 0.4 %}
    list_sort([
    {% for level in levels %}
        {% if level < 1 - chance %}
        {# The stored level that is nearest to this one's place in the forecast's own part. #}
        {% set gaps = [] %}
        {% for stored in levels %}{% set _ = gaps.append((stored - level / (1 - chance)) | abs) %}{% endfor %}
        {{ ("%s[%d]" % (quantiles, gaps.index(gaps | min) + 1)) | sql if quantiles else 0 }},
        {% else %}
        {{ sold | sql }} * {{ 1 + spread - 2 * spread * (1 - level) / chance }},
        {% endif %}
    {% endfor %}
    ])
{%- endmacro %}
