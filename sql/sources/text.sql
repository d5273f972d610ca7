{# Macros over users' text. A column of source_cells is its alias with _ in front, so none clashes with part or line. #}

{% macro cell(alias) %}{{ ("_" ~ alias) | identifier }}{% endmacro %}

{% macro readings(alias) %}{{ ("source_readings_" ~ alias) | identifier }}{% endmacro %}

{% set SPACES = [9, 10, 13, 31, 32, 160, 8203, 8239, 12288, 65279] %}

{# Without surrounding space, visible or not, and NULL if nothing is left. chr(31) marks a number stored as one. #}
{% macro trimmed(value) -%}
case
    when {{ value | sql }} = '' then null
    -- Trimming is slow, and few values need it.
    when unicode({{ value | sql }}) between 33 and 159 and unicode(right({{ value | sql }}, 1)) between 33 and 159 then {{ value | sql }}
    else nullif(trim({{ value | sql }}, concat({% for code in SPACES %}chr({{ code }}), {% endfor %}'')), '')
end
{%- endmacro %}

{# Trimmed, and without differences that nobody can see, which would split one item or category in two. #}
{% macro label(value) -%}
case
    when regexp_full_match({{ value | sql }}, '[!-~]([ -~]*[!-~])?') then {{ value | sql }}
    else nfc_normalize(replace({{ trimmed(value) }}, chr(160), ' '))
end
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

{# A date from the columns of `parts`, as in 2024-03, 2024-W5 or 2024-Q1. `read` gives the text at a position. #}
{% macro joined_date(parts, read) -%}
replace({{ trimmed(read(parts.year)) }}
{% for part, mark in (("quarter", "-Q"), ("week", "-W"), ("month", "-"), ("day", "-")) if part in parts %}
    || {{ mark | text }} || regexp_replace({{ trimmed(read(parts[part])) }}, '^\pL+\.? ?(\d)|\.0$', '\1')
{% endfor %}
, '.0-', '-')
{%- endmacro %}

{# An ISO timestamp as its date, so that a million of them are not a million texts to parse. Any other text as it is. #}
{% macro without_clock(value, source) -%}
{% set stamp = "\\d{4}-\\d\\d-\\d\\d[T ]([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?" %}
{% set offset = "(Z|[-+]\\d\\d(:?\\d\\d)?)" %}
case
    when {{ source.date_format is not none }} or strlen({{ value | sql }}) < 16 then {{ value | sql }}
{% if source.stated_zone %}
    when regexp_full_match({{ value | sql }}, {{ (stamp ~ offset) | text }}) then coalesce(
        timezone({{ source.timezone | text }}, try_cast({{ value | sql }} as timestamptz))::date::varchar, {{ value | sql }}
    )
{% endif %}
    when regexp_full_match({{ value | sql }}, {{ (stamp if source.stated_zone else stamp ~ " ?" ~ offset ~ "?") | text }})
        then left({{ value | sql }}, 10)
    else {{ value | sql }}
end
{%- endmacro %}

{# The time of day in a timestamp's text, on the clock by which its day is counted; NULL if it shows none. #}
{% macro clock(value, source) -%}
case
{% if source.time is defined and source.time %}
    -- An hour, 14.30 or 1430, or a spreadsheet's fraction of a day.
    when regexp_full_match({{ value | sql }}, '\s*([01]?\d|2[0-3])\s*') then make_time(trim({{ value | sql }})::integer, 0, 0)
    when regexp_full_match({{ value | sql }}, '[1-9]\d?\.\d\d|\d{3,4}')
        then try_cast(regexp_replace({{ value | sql }}, '\.?(\d\d)$', ':\1') as time)
    when regexp_full_match({{ value | sql }}, '\x1f?0\.\d+') then time '00:00' + to_seconds(round(86400 * trim({{ value | sql }}, chr(31))::double))
{% endif %}
    when not contains({{ value | sql }}, ':') then null
{% if source.stated_zone %}
    when regexp_matches({{ value | sql }}, '(?i):\d\d(\.\d+)? ?(z|[a-z]{3,5}|[-+]\d\d(:?\d\d)?)$')
        then timezone({{ source.timezone | text }}, try_cast({{ value | sql }} as timestamptz))::time
{% endif %}
    when regexp_matches({{ value | sql }}, '(?i):\d\d[\s\p{Z}]?[ap]\.?m') then try_strptime(
        regexp_replace(upper({{ value | sql }}), '^.*?(\d\d?:\d\d)(?::\d\d)?[\s\p{Z}]?([AP]).*', '\1 \2M'), '%I:%M %p'
    )::time
    else try_cast(regexp_extract({{ value | sql }}, '\d\d?:\d\d') as time)
end
{%- endmacro %}
