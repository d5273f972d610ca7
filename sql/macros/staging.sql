{% import "macros/sums.sql" as sums %}

{# A key as text, which is the same for 12, 12.0 and '12'. #}
{% macro key_text(key, value=none) -%}
    {% if key.type in ("DOUBLE", "FLOAT") or key.type.startswith("DECIMAL") -%}
        regexp_replace({{ value or key }}::varchar, '\.0+$', '')
    {%- else -%}
        {{ value or key }}::varchar
    {%- endif %}
{%- endmacro %}

{# A feed, such as `store north`, by the key or attribute that its items share. #}
{% macro feed_name(field) %}{{ field.name | text }} || ' ' || {{ key_text(field) }}{% endmacro %}

{# The keys as one text. A part that holds the separator is quoted, so that different keys never share a label. #}
{% macro label(keys) -%}
    {% if keys | length == 1 -%}
        {{ key_text(keys[0]) }}
    {%- else -%}
        array_to_string(list_transform(
            [{% for key in keys %}{{ key_text(key) }}, {% endfor %}],
            lambda part: if(regexp_matches(part, '[/"]'), '"' || replace(part, '"', '""') || '"', coalesce(part, ''))
        ), ' / ')
    {%- endif %}
{%- endmacro %}

{# Text as a page shows it, and as people type it: each run of spaces, of any kind, is one. #}
{% macro spaced(text) -%}
    trim(regexp_replace({{ text | sql }}, '[\s\pZ]+', ' ', 'g'))
{%- endmacro %}

{% macro squeezed(text) %}lower({{ spaced(text) }}){% endmacro %}

{# A place's, product's or supplier's name, however a table spells it. A number may be written as 7, 7.0 or 007. #}
{% macro name_of(text) %}regexp_replace({{ squeezed(text) }}, '^0*(\d+)(\.0+)?$', '\1'){% endmacro %}

{# The same for a product, unless the sales tell it from another only by its spelling. It needs `lookalikes`. #}
{% macro product_name(text) %}if(list_contains((from lookalikes), {{ name_of(text) }}), {{ spaced(text) }}, {{ name_of(text) }}){% endmacro %}

{# Whether a cell that a person typed names a key or attribute. A number may be written as 7, 7.0 or 007. #}
{% macro typed_as(written, field, value) -%}
    {% if field.type in ("VARCHAR", "UUID", "DATE", "BOOLEAN") -%}
        lower(trim({{ written | sql }})) = lower(trim({{ value | sql }}::varchar))
    {%- else -%}
        try_cast({{ written | sql }} as decimal(38, 9)) = try_cast({{ value | sql }} as decimal(38, 9))
    {%- endif %}
{%- endmacro %}

{# Joins the rows of a side table to items. With no keys, every row belongs to every item. #}
{% macro belongs(side, rows, items) -%}
    true
    {%- for key in side.keys %} and {{ rows | identifier }}.{{ key }} = {{ items | identifier }}.{{ key }}{% endfor %}
{%- endmacro %}

{# A binary search among the business's own periods. #}
{% macro _own_period(grid, date, low, high) -%}
    {% if high - low == 1 -%}
        ({{ low }} + floor(({{ date }} - {{ grid.firsts[low] }}) / {{ grid.frequency.days }}))
    {%- else -%}
        {% set middle = (low + high) // 2 %}
        if({{ date }} < {{ grid.firsts[middle] }}, {{ _own_period(grid, date, low, middle) }}, {{ _own_period(grid, date, middle, high) }})
    {%- endif %}
{%- endmacro %}

{# The slot that holds a date. #}
{% macro slot(timeline, date="date") -%}
    {% set frequency = timeline.grain.frequency %}
    {% if timeline.grain.firsts -%}
        ({{ _own_period(timeline.grain, date | sql, 0, timeline.grain.firsts | length) }} - {{ timeline.zero }})::integer
    {%- elif frequency.months -%}
        floor(datediff('month', {{ timeline.anchor }}, {{ date | sql }}) / {{ frequency.months }})::integer
    {%- else -%}
        floor(({{ date | sql }} - {{ timeline.anchor }}) / {{ frequency.days }})::integer
    {%- endif %}
{%- endmacro %}

{# Several values as one, by a rule. A lone or constant value stays exactly as it is. #}
{% macro combine(rule, column) -%}
    {% set value %}{{ column }}{% endset %}
    {% if rule == "sum" -%}
        if(count({{ value }}) = 1, min({{ value }}), {{ sums.exact(value) }})
    {%- elif rule == "mean" -%}
        if(min({{ value }}) = max({{ value }}), min({{ value }}), {{ sums.exact(value) }} / count({{ value }}))
    {%- else -%}
        {{ rule | sql }}({{ value }})
    {%- endif %}
{%- endmacro %}

{# The mean of a price over the units that were sold at it. Returns do not count. #}
{% macro paid(price) -%}
    {% set units %}if({{ price }} is not null and demand > 0, demand, null){% endset %}
    {% set revenue %}{{ units }} * {{ price }}{% endset %}
    if(min({{ price }}) = max({{ price }}), min({{ price }}), {{ sums.exact(revenue) }} / {{ sums.exact(units) }})
{%- endmacro %}

{# A covariate's number, from the user's column. #}
{% macro number(c, column, blank_is_zero) -%}
    coalesce(
        {%- if c.levels -%}
            ({{ column }} {% if c.other %}not {% endif %}in ({{ c.levels | map("text") | list }}))::double
        {%- else -%}
            {{ column }}
        {%- endif -%}
        , {{ 0 if blank_is_zero else none }})
{%- endmacro %}
