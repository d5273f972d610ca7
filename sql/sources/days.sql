{# One row per `day`, a date without a time, in lower case: what it is if the year, the day or the month comes first. #}

{% macro date_of(year, month, day) -%}
try_cast(
    case len({{ year | sql }}) when 4 then {{ year | sql }} when 2 then if({{ year | sql }} < '70', '20', '19') || {{ year | sql }} end
    || '-' || {{ month | sql }} || '-' || {{ day | sql }} as date
)
{%- endmacro %}

{% macro week_day(year, week, day) -%}
case when try_cast({{ week | sql }} as integer) <= week(try_cast({{ year | sql }} || '-12-28' as date))
    then try_strptime(concat_ws(' ', {{ year | sql }}, {{ week | sql }}, {{ day | sql }}), '%G %V %u')::date
end
{%- endmacro %}

{% macro readings(days, order, words) %}
with month_names (name, month) as (
    select
        unnest(string_split({{ words.MONTHS | join(" ") | text }}, ' ')),
        unnest(string_split({{ words.MONTHS.values() | join(" ") | text }}, ' '))
),

-- The numbers in a date, and its one word once weekdays, ordinals and the like are gone.
tokens as (
    select
        day,
        regexp_replace(day, '^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(\d)(?:st|nd|rd|th|er)\b| (?:de|of)\b', '\1', 'g') as bare,
        regexp_extract_all(bare, '\d+') as n,
        array_to_string(regexp_extract_all(translate(bare, '年月日', '   '), '[^-\d ./,'']+'), ' ') as word
    from {{ days | sql }}
),

-- How many digits each number has: 2024-1-31 has the shape 412.
shapes as (
    select *, array_to_string(list_transform(n, lambda number: least(len(number), 9)), '') as shape from tokens
),

forms as (
    select
        day,
        case
            when month is not null and regexp_full_match(shape, '[12]4') then {{ date_of("n[2]", "month", "n[1]") }}
            when month is not null and regexp_full_match(shape, '[12]2') and {{ order != "ymd" }}
                then {{ date_of("n[2]", "month", "n[1]") }}
            when month is not null and len(n) = 2 then {{ date_of("n[1]", "month", "n[2]") }}
            -- Jan-24 is a month, but Jan-05 is more likely a day without its year.
            when month is not null and (shape = '4' or (shape = '2' and n[1] >= '10' and regexp_matches(day, '^\pL')))
                then {{ date_of("n[1]", "month", "'1'") }}
            when word in ('w', 'wk', 'week', 'kw', 'cw') and regexp_full_match(shape, '4[12]1?')
                then {{ week_day("n[1]", "n[2]", "coalesce(n[3], '1')") }}
            when word in ('w', 'wk', 'week', 'kw', 'cw') and regexp_full_match(shape, '[12]4')
                then {{ week_day("n[2]", "n[1]", "'1'") }}
            when word in ('', 'm') and regexp_full_match(shape, '4[12]') then {{ date_of("n[1]", "n[2]", "'1'") }}
            when word = '' and regexp_full_match(shape, '[12]4') then {{ date_of("n[2]", "n[1]", "'1'") }}
            when regexp_full_match(day, '(19|20)\d{4}') and {{ order is none }} then {{ date_of("day[:4]", "day[5:]", "'1'") }}
            -- A spreadsheet's day number, from 1982 to 2064.
            when regexp_full_match(day, '[345]\d{4}(\.\d+)?') then date '1899-12-30' + try_cast(n[1] as integer)
        end as certain,
        case
            when word <> '' then null
            when regexp_full_match(shape, '[124][12][124]') then n
            when regexp_full_match(day, '\d{6}') and {{ order is not none }} then [day[:2], day[3:4], day[5:]]
            when regexp_full_match(day, '(19|20)\d\d(0\d|1[012])\d\d') then [day[:4], day[5:6], day[7:]]
            when regexp_full_match(day, '\d{4}(19|20)\d\d') then [day[:2], day[3:4], day[5:]]
        end as p
    from shapes left join month_names on word = name
),

ordered as (
    select
        *,
        {{ date_of("p[1]", "p[2]", "p[3]") }} as ymd,
        {{ date_of("p[3]", "p[2]", "p[1]") }} as dmy,
        {{ date_of("p[3]", "p[1]", "p[2]") }} as mdy
    from forms
)

{# A spreadsheet that misread some dates leaves ISO dates among others, so only a set order lets the two mix. #}
{% if order %}
select day, [coalesce(certain, {{ order | identifier }}, case when len(p[1]) = 4 then ymd end)] as readings from ordered
{% else %}
select day, [coalesce(certain, ymd), coalesce(certain, dmy), coalesce(certain, mdy)] as readings from ordered
{% endif %}
{% endmacro %}
