{# How examples are handed to UDFs. A UDF gets its rows sorted by `key`. #}

{% macro features(declared, table="examples") -%}
    [{% for feature in declared.each %}{{ table | sql }}.{{ feature.name | identifier }}, {% endfor %}]::float[]
{%- endmacro %}

{# The seed of an item's random choices. #}
{% macro seed(run_seed) -%}
    ((items.seed::bigint + {{ run_seed * 7919 }}) % 2147483647)
{%- endmacro %}

{% macro scaled(quantiles, factor) -%}
    list_transform({{ quantiles | sql }}, lambda quantile: quantile * ({{ factor | sql }}))
{%- endmacro %}
