{# One row per `day`, a date without a time, in lower case, and its date under each reading that conventions.py lists. #}

{# The date under the first format that fits. The pattern keeps strptime from taking 24 for a year of four digits. #}
{% macro parsed(formats) -%}
case
{% for format in formats %}
    {% set year, digits = ("\\d{4}", "\\d\\d?") if " " in format else ("(19|20)\\d\\d", "\\d\\d") %}
    {% set pattern = format.replace("%Y", year).replace("%G", year).replace("%y", "\\d\\d").replace("%u", "\\d") %}
    when regexp_full_match(spaced, {{ pattern.replace("%d", digits).replace("%m", digits).replace("%V", digits) | text }})
        then try_strptime(spaced, {{ format | text }})::date
{% endfor %}
end
{%- endmacro %}

{# strptime carries week 53 of a year that has 52 over into the next. #}
{% macro week(formats) -%}
list_filter([{{ parsed(formats) }}], lambda monday: contains(spaced, isoyear(monday)::varchar))[1]
{%- endmacro %}

{% macro readings(days, order, words) %}
{% set months = words.months() %}
with month_names (name, month) as (
    select
        unnest(string_split({{ months | join(" ") | text }}, ' ')),
        unnest(string_split({{ months.values() | join(" ") | text }}, ' '))
),

-- A date's one word, once weekdays, ordinals and the like are gone.
words as (
    select
        day,
        regexp_replace(
            translate(regexp_replace(day, {{ "^(?:{0})\\.?,? |,?(?: | ?[(（])(?:{0})\\.?[)）]?$".format(words.weekdays()) | text }}, ''), '年月日년월일', '      '),
            '(\d)(?:st|nd|rd|th|er)\b| (?:de|of)\b| ?г\.?$', '\1', 'g'
        ) as bare,
        regexp_extract(bare, '\pL+') as word
    from {{ days | sql }}
),

-- With single spaces between its parts, and a letter for the word: 31-Jan-24 is `31 m1 24`, and KW5/2024 `w 5 2024`.
forms as (
    select
        day,
        case
            when month is not null then 'm' || month
            when word in ('w', 'wk', 'week', 'kw', 'cw', 'woche', 'semaine', 'semana') then 'w'
            when word in ('q', 'qtr', 'quarter', 'quartal', 't', 'trimestre') then 'q'
            when word in ('', 'm') then ''
            else '?'
        end as mark,
        trim(regexp_replace(regexp_replace(bare, '\pL+', ' ' || mark || ' '), '[- ./,'']+', ' ', 'g')) as spaced
    from words left join month_names on word = name
),

read_each_way as (
    select
        day,
        coalesce(
            {{ parsed(["%d m%m %Y", "m%m %d %Y", "%Y m%m %d", "m%m %Y", "%Y m%m", "%Y %m", "%m %Y"]) }},
            {{ parsed(["%y m%m %d"] if order == "ymd" else ["%d m%m %y", "m%m %d %y"]) }},
            {{ week(["%G w %V", "%G w %V %u", "w %V %G"]) }},
            case
                -- Jan-24 is a month, but Jan-05 is more likely a day without its year.
                when regexp_full_match(spaced, 'm\d+ [1-9]\d') then {{ parsed(["m%m %y"]) }}
                when regexp_full_match(day, '\d{6}') and {{ order is none }} then {{ parsed(["%Y%m"]) }}
                -- A spreadsheet's day number, from 1982 to 2064.
                when regexp_full_match(day, '[345]\d{4}(\.\d+)?') then date '1899-12-30' + try_cast(day[:5] as integer)
            end
        ) as certain,
        {{ parsed(["%Y %m %d", "%Y%m%d"]) }} as iso,
        coalesce(iso, {{ parsed(["%y %m %d"] + (["%y%m%d"] if order else [])) }}) as ymd,
        {{ parsed(["%d %m %Y", "%d %m %y", "%d%m%Y"] + (["%d%m%y"] if order else [])) }} as dmy,
        {{ parsed(["%m %d %Y", "%m %d %y", "%m%d%Y"] + (["%m%d%y"] if order else [])) }} as mdy,
        {{ week(["%G %V", "%V %G"] + ([] if order else ["%G%V"])) }} as week,
        -- As `2024 q 1`, `q 1 2024`, `1 q 24` or `24 q 1`.
        case when mark = 'q' and regexp_full_match(replace(spaced, 'q ', ''), '[1-4] (\d\d){1,2}|(\d\d){1,2} [1-4]') then
            try_strptime(regexp_extract(spaced, '\d\d+'), ['%y', '%Y'])::date
            + to_months(3 * try_cast(regexp_extract(spaced, '\b\d\b') as integer) - 3)
        end::date as quarter,
        {{ parsed(["%Y"]) }} as year
    from forms
)

{# A spreadsheet that misread some dates leaves ISO dates among others, so only a set order lets the two mix. #}
select day, [
{% for own in ("ymd", "dmy", "mdy") %}
    coalesce(certain, {{ (order or own) | identifier }}{% if order %}, iso{% endif %}),
{% endfor %}
    week, quarter, year
] as readings
from read_each_way
{% endmacro %}
