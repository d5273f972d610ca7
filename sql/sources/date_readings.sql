-- One row per distinct text of a column: its date if the year, the day or the month comes first.
{% import "sources/text.sql" as text %}
{% import "sources/days.sql" as days %}
with spellings as (
    {{ text.spellings(table, alias, words) }}
),

{% if source.date_format %}
parsed as (
    select *, try_strptime({{ text.trimmed("written") }}, {{ source.date_format | text }}) as moment from spellings
)

select
    written,
    missing,
    {% if "%z" in source.date_format.lower() %}
    [timezone({{ source.timezone | text }}, moment)::date] as readings
    {% else %}
    [moment::date] as readings
    {% endif %}
from parsed
{% else %}
-- Unix times and 20240131093000 are first spelt out like other timestamps.
spelt_out as (
    select
        written,
        missing,
        case
            when regexp_full_match(plain, '1\d{9}(\d{3})?') then make_timestamp(try_cast(plain[:10] as bigint) * 1000000) || 'z'
            when regexp_matches(plain, '^\d{8}t?\d{6}') then regexp_replace(plain, '^(\d{8})t?(\d\d)(\d\d)', '\1 \2:\3:')
            else plain
        end as plain
    from spellings
),

pieces as (
    select
        written,
        missing,
        regexp_extract(
            plain,
            '^''?(.*?)(?:(?:t|,? | at )(\d\d?):([0-5]\d)(?::[0-6]\d(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?'
            || ' ?(z|utc|gmt)?(?:([-+])(\d\d?):?(\d\d)?)?)?$',
            ['day', 'hour', 'minute', 'half', 'utc', 'sign', 'zone_hours', 'zone_minutes']
        ) as piece
    from spelt_out
),

timestamps as (
    select
        written,
        missing,
        piece.day as day,
        try_cast(piece.hour as integer) as clock_hour,
        case piece.half when 'a' then clock_hour % 12 when 'p' then clock_hour % 12 + 12 else clock_hour end as hour,
        case when piece.utc <> '' or piece.sign <> '' then
            hour * 60 + try_cast(piece.minute as integer) - if(piece.sign = '-', -1, 1) * (
                coalesce(try_cast(piece.zone_hours as integer), 0) * 60
                + coalesce(try_cast(piece.zone_minutes as integer), 0)
            )
        end as utc_minute
    from pieces
),

days as (
    {{ days.readings("(select distinct day from timestamps)", source.date_order, words) }}
)

select
    written,
    missing,
    list_transform(readings, lambda reading: case
        when clock_hour > 24 then null
        when utc_minute is null then reading
        else timezone({{ source.timezone | text }}, timezone('UTC', reading + to_minutes(utc_minute)))::date
    end) as readings
from timestamps join days using (day)
{% endif %}
