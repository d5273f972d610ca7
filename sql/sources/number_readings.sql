-- One row per distinct text of a column: the number that it is with a decimal point, and with a decimal comma.
{% import "sources/text.sql" as text %}
{% macro reading(point, group) %}
    {% set whole = "\\d+|[1-9]\\d{0,2}(G\\d{3})+|[1-9]\\d?(,\\d\\d)+,\\d{3}" if point == "." else "\\d+|[1-9]\\d{0,2}(G\\d{3})+" %}
    {% set pattern = "(%s)(P\\d*)?|P\\d+" % whole %}
    case when {{ source.decimal in (none, point) }} and regexp_full_match(
        digits, {{ pattern.replace("G", "[ '’%s]" % group).replace("P", "[%s]" % point) | text }}
    ) then try_cast(
        sign || replace(translate(digits, {{ (" '’" ~ group) | text }}, ''), ',', '.') || exponent as double
    ) end
{% endmacro %}
with spellings as (
    {{ text.spellings(table, alias, words) }}
),

-- A currency may stand on either side of the digits, and so may a minus sign.
pieces as (
    select
        *,
        regexp_extract(
            plain, '^''?(.*?)([.,]?\d(?:[\d.,''’ ]*\d)?[.,]?)(e[-+]?\d+)?(\D*)$', ['before', 'digits', 'exponent', 'after']
        ) as piece
    from spellings
),

framed as (
    select
        *,
        translate(
            regexp_replace(piece.before || '#' || piece.after, {{ words.CURRENCIES | text }}, ''), '−– ', '--'
        ) as frame
    from pieces
),

signed as (
    select
        written,
        plain,
        missing,
        piece.digits as digits,
        case
            when frame in ('#', '+#', '#%', '+#%') then ''
            when frame in ('-#', '#-', '(#)', '-#%', '(#%)', '(#)%') then '-'
        end as sign,
        case when not contains(frame, '%') then piece.exponent when piece.exponent = '' then 'e-2' end as exponent,
        case
            when starts_with(written, chr(31)) then try_cast(plain as double)
            {% if flags_too %}
            when plain in ({{ text.listed(words.YES) }}) then 1
            when plain in ({{ text.listed(words.NO) }}) then 0
            {% endif %}
        end as certain
    from framed
)

select
    written,
    missing,
    list_transform(
        [{{ reading(".", ",") }}, {{ reading(",", ".") }}],
        lambda reading: coalesce(certain, case when isfinite(reading) then reading end)
    ) as readings
from signed
