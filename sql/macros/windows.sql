{# Windows over one series. The query names the window `history`: partitioned by the series, ordered by t. #}

{% macro last(periods, window="history") -%}
    ({{ window | sql }} rows {{ periods - 1 }} preceding)
{%- endmacro %}

{% macro so_far() -%}
    (history rows unbounded preceding)
{%- endmacro %}

{% macro centred(each_side) -%}
    (history rows between {{ each_side }} preceding and {{ each_side }} following)
{%- endmacro %}

{# `value`, or NULL where `known` is. Unlike an `if`, this lets DuckDB compute a value once for all columns. #}
{% macro where_known(known, value) -%}
    (({{ known | sql }}) * 0 + {{ value | sql }})
{%- endmacro %}

{# Weights grow with t and cancel in the ratio, so two running sums give the mean. NULLs are skipped. #}
{% macro exponential_mean(value, smoothing) -%}
    {% set weight %}pow({{ 1 - smoothing }}, -t){% endset %}
    (sum(({{ value | sql }}) * {{ weight }}) over {{ so_far() }} / sum({{ where_known(value, weight) }}) over {{ so_far() }})
{%- endmacro %}

{# A seeded number in [0, 1), by plain arithmetic so that every DuckDB version draws the same. #}
{% macro uniform(item_seed, position, seed) -%}
    {% set mixed -%}
        (({{ item_seed | sql }}::bigint + {{ seed * 48271 }} + ({{ position | sql }} + 100000) * 1103515245::bigint) % 2147483647)
    {%- endset %}
    (({{ mixed }} * {{ mixed }} % 2147483647) * 950706376 % 2147483647 / 2147483647)
{%- endmacro %}
