{# How examples are handed to UDFs. A UDF gets its rows sorted by `key`. #}

{% macro features(columns, table="examples") -%}
    [{% for column in columns %}{{ table | sql }}.{{ column }}, {% endfor %}]::float[]
{%- endmacro %}

{# The seed of an item's random choices. #}
{% macro seed(run_seed) -%}
    ((items.seed::bigint + {{ run_seed * 7919 }}) % 2147483647)
{%- endmacro %}

{% macro scaled(quantiles, factor) -%}
    list_transform({{ quantiles | sql }}, lambda quantile: quantile * ({{ factor | sql }}))
{%- endmacro %}
