{# Macros over users' text. A column of source_cells is its alias with _ in front, so none clashes with part or line. #}

{% macro cell(alias) %}{{ ("_" ~ alias) | identifier }}{% endmacro %}

{% macro readings(alias) %}{{ ("source_readings_" ~ alias) | identifier }}{% endmacro %}

{# Without surrounding space, visible or not, and NULL if nothing is left. chr(31) marks a number stored as one. #}
{% macro trimmed(value) -%}
{% set space = [9, 10, 13, 31, 32, 160, 8203, 8239, 12288, 65279] %}
case
    when {{ value | sql }} = '' then null
    -- Trimming is slow, and few values need it.
    when unicode({{ value | sql }}) between 33 and 159 and unicode(right({{ value | sql }}, 1)) between 33 and 159 then {{ value | sql }}
    else nullif(trim({{ value | sql }}, concat({% for code in space %}chr({{ code }}), {% endfor %}'')), '')
end
{%- endmacro %}

{# Trimmed, and without differences that nobody can see, which would split one item or category in two. #}
{% macro label(value) -%}
nfc_normalize(replace({{ trimmed(value) }}, chr(160), ' '))
{%- endmacro %}

{% macro listed(words) %}{{ words | map("text") | list }}{% endmacro %}

{# The distinct texts of a column, each also in lower case with plain spaces, which is the form that is parsed. #}
{% macro spellings(table, alias, words) -%}
select
    written,
    trim(regexp_replace(
        lower(if(strlen(written) = len(written), written, translate(written, '０１２３４５６７８９．，－／：％', '0123456789.,-/:%'))),
        '[\s\p{Z}\x1f\x{200b}\x{200e}\x{200f}\x{feff}]+', ' ', 'g'
    )) as plain,
    plain in ('', {{ listed(words.MISSING) }}) as missing
from (select distinct {{ cell(alias) }} as written from {{ table | identifier }})
where written is not null
{%- endmacro %}

{# A value of the given type as text: 5.0 as 5, and other stored numbers marked as such. #}
{% macro as_text(value, type) -%}
{% if type in ("FLOAT", "DOUBLE") or type.startswith("DECIMAL") -%}
regexp_replace(regexp_replace(nullif({{ value }}::varchar, 'nan'), '\.0+$', ''), '^(.*\.)', chr(31) || '\1')
{%- else -%}
{{ value }}::varchar
{%- endif %}
{%- endmacro %}
